import math

import pandas as pd
import streamlit as st

from core.genetic.selection import SAME_PEAK
from core.report.findings import accuracy_finding, folds_finding
from core.validation import Comparison
from core.workspace import figures, steps
from pages.widgets import needs, output
from pages.widgets.background import Background
from pages.widgets.settings import genetic_settings, validation_design
from pages.widgets.text import finding, literal

st.title("GA spectra")
current = needs.data("simulated", "serum")
label = needs.classes(current, "simulated", "serum")
data, cache = current.data, current.cache

with st.expander("Settings", icon=":material/tune:"):
    settings = genetic_settings()
    design = validation_design(label, current.group, "ga", folds=5, repeats=1)
with st.spinner("Preparing the data"):
    plan = steps.fold_plan(cache, data, design)

jobs = Background("ga")
selection = jobs.result("Choosing panels", steps.panels, data, label, settings, design.seed)
nested = jobs.result("Running the GA inside each fold", steps.predictions, data, design, settings)
with st.container():
    jobs.show_progress()
    if nested is not None:
        majority = steps.predictions(cache, data, design, "Majority")
        finding(accuracy_finding(Comparison(plan, {"The GA": nested, "Majority": majority})))
        st.caption(literal(f"The GA is run again inside each fold. {folds_finding(plan)}"))
if selection is None:
    st.stop()

left, right = st.columns([1, 3], gap="medium")
run = left.selectbox(
    "Panel shown",
    range(settings.runs),
    format_func=lambda run: "Fittest run" if run == 0 else f"Run ranked {run + 1}",
    help="These panels are chosen on all samples. Runs differ, so trust what many of them choose.",
)
features, axis = data.features.index, selection.axis
if data.mz is not None or features.equals(pd.Index(map(str, range(1, len(features) + 1)))):
    whole = (math.floor(axis[0]), math.floor(axis[-1]) + 1)
    span = right.slider("Zoom", *whole, whole, key=current.key("zoom"), persist_state="session")
    output.figure(figures.mean_spectra(cache, data, selection, run, span), data, "Mean spectra")
else:
    right.caption("These features are not spectra, so there are no mean spectra to draw.")

left, right = st.columns(2, gap="medium")
with left:
    output.figure(figures.convergence(cache, data, selection, run), data, "Convergence")
with right:
    panel, names = selection.panel(run), steps.feature_names(cache, data)
    nearby = f", or a point within {SAME_PEAK:.1%} of it" if data.mz is not None else ""
    st.markdown("**The panel**")
    st.caption(f"Runs: how many of the {settings.runs} chose this feature{nearby}.")
    output.table(
        pd.DataFrame(
            {
                "Feature": [names[column] for column in panel.index],
                "Highest in": panel["highest_in"],
                "Runs": panel["runs"],
            }
        ),
        data,
        "Panel",
        height=320,
        column_config={
            "Runs": st.column_config.ProgressColumn(
                min_value=0, max_value=settings.runs, format="%d"
            )
        },
    )
