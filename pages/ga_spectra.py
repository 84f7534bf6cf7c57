import pandas as pd
import streamlit as st

from core.genetic.selection import SAME_PEAK
from core.report.findings.accuracy import accuracy_finding, folds_finding
from core.validation import Comparison
from core.workspace.steps import accuracy as accuracy_steps
from core.workspace.steps import data as data_steps
from core.workspace.steps import genetic as genetic_steps
from pages.widgets import needs, output, session
from pages.widgets.background import Background
from pages.widgets.quality import warn_of_confounding
from pages.widgets.settings import genetic_settings, validation_design
from pages.widgets.text import finding, literal

st.title("GA spectra")
study = needs.study("simulated", "serum")
label = needs.classes(study, "simulated", "serum")
data, cache = study.data, session.workspace().cache

with st.expander("Settings", icon=":material/tune:"):
    settings = genetic_settings()
    design = validation_design(label, study.group, "ga", folds=5, repeats=1)
with st.spinner("Preparing the data"):
    source = data_steps.for_folds(cache, study)
    plan = accuracy_steps.fold_plan(cache, source, design)

warn_of_confounding(study)
jobs = Background("ga")
selection = jobs.result(
    "Choosing panels",
    genetic_steps.panels,
    data_steps.prepared(cache, study).data,
    label,
    settings,
    design.seed,
)
nested = jobs.result(
    "Running the GA inside each fold", accuracy_steps.predictions, source, design, settings
)
with st.container():
    jobs.show_progress()
    if nested is not None:
        majority = accuracy_steps.predictions(cache, source, design, "Majority")
        finding(accuracy_finding(Comparison(plan, {"The GA": nested, "Majority": majority})))
        st.caption(literal(f"The GA is run again inside each fold. {folds_finding(plan)}"))
if selection is None:
    st.stop()

left, right = st.columns(2, gap="medium")
run = left.selectbox(
    "Panel shown",
    range(settings.runs),
    format_func=lambda run: "Fittest run" if run == 0 else f"Run ranked {run + 1}",
    help="These panels are chosen on all samples. Runs differ, so trust what many of them choose.",
)
panel, names = selection.panel(run), data_steps.feature_names(cache, study)
# A matrix with no feature ids may well be spectra. One with ids and no m/z is not.
if data.mz is not None or data.features.index.tolist() == [
    str(n + 1) for n in range(data.values.shape[1])
]:
    zoom = right.selectbox(
        "Zoom to",
        [-1, *panel.index],
        format_func=lambda c: names[c] if c >= 0 else "The whole spectrum",
    )
    around = int(zoom) if zoom >= 0 else None
    output.figure(
        genetic_steps.mean_spectra(cache, study, selection, run, around), data, "Mean spectra"
    )
else:
    right.caption("These features are not spectra, so there are no mean spectra to draw.")

left, right = st.columns(2, gap="medium")
with left:
    output.figure(genetic_steps.convergence(cache, study, selection, run), data, "Convergence")
with right:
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
