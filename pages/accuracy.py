import pandas as pd
import streamlit as st

from core.report.findings.accuracy import accuracy_finding, folds_finding
from core.validation import METHODS
from core.workspace.steps import accuracy as accuracy_steps
from core.workspace.steps import data as data_steps
from pages.widgets import needs, output, session
from pages.widgets.background import Background
from pages.widgets.quality import warn_of_confounding
from pages.widgets.settings import validation_design
from pages.widgets.text import finding, literal

METRICS = {"accuracy": "Accuracy", "balanced_accuracy": "Balanced accuracy"}
DESCRIPTIONS = {
    "RBHCA": "The most similar cluster of training samples, on features that it selects",
    "NNGE": "The nearest box around training samples, on all features",
    "IBL": "The nearest training sample, on all features",
    "GA": "Discriminant analysis on 10 evolved panels of 20 features",
    "SVM": "A linear support vector machine, on all features",
    "Majority": "Always the commonest class: the score to beat",
}

st.title("Accuracy comparison")
study = needs.study("leukemia", "colon")
label = needs.classes(study, "leukemia", "colon")
data, cache = study.data, session.workspace().cache

with st.expander("Settings", icon=":material/tune:"):
    wanted = st.multiselect(
        "Methods", list(METHODS), list(METHODS), **session.remembered("methods")
    )
    design = validation_design(label, study.group, "accuracy", folds=10, repeats=3)
with st.spinner("Dealing the folds"):
    source = data_steps.for_folds(cache, study)
    plan = accuracy_steps.fold_plan(cache, source, design)

warn_of_confounding(study)
jobs, ready = Background("accuracy"), set()
for method in sorted(METHODS, key=lambda name: name == "GA"):  # The slowest goes last.
    if method not in wanted:
        jobs.stop(method)
    elif jobs.result(method, accuracy_steps.predictions, source, design, method) is not None:
        ready.add(method)
with st.container():
    jobs.show_progress()
if not wanted:
    st.info("Choose at least one method under Settings.")
if not ready:
    st.stop()

methods = tuple(method for method in METHODS if method in ready)
comparison = accuracy_steps.comparison(cache, source, design, methods)
finding(accuracy_finding(comparison))
st.caption(literal(folds_finding(plan)))

metric = st.segmented_control(
    "Measure",
    list(METRICS),
    default="accuracy",
    required=True,
    format_func=METRICS.__getitem__,
    help="Balanced accuracy counts each class equally, however few samples it has.",
    **session.remembered("metric"),
)
output.figure(accuracy_steps.accuracy(cache, study, design, methods, metric), data, "Accuracy")

percent = 100 * comparison.summary
table = pd.DataFrame({"Method": percent.index}, percent.index)
for column, title in METRICS.items():
    table[f"{title} (%)"] = percent[column].round(1)
    table[f"{title}: 95% interval"] = [
        f"{low:.0f} to {high:.0f}"
        for low, high in percent[[f"{column}_low", f"{column}_high"]].to_numpy()
    ]
one_decimal = st.column_config.NumberColumn(format="%.1f")
output.table(
    table,
    data,
    "Accuracy table",
    column_config={f"{title} (%)": one_decimal for title in METRICS.values()},
)
with st.expander("How each method decides"):
    st.markdown("\n".join(f"- **{method}**: {DESCRIPTIONS[method]}." for method in methods))

st.subheader("Confusion matrices")
st.caption("Samples, averaged over the repeats. Correct answers lie on the diagonal.")
across = 3 if len(plan.classes) <= 3 else 2
for start in range(0, len(methods), across):
    for place, method in zip(st.columns(across, gap="large"), methods[start:], strict=False):
        with place:
            output.figure(
                accuracy_steps.confusion(cache, study, design, method), data, f"{method} confusion"
            )

if plan.patient_count < len(plan.rows):
    with st.expander("Samples that stay in one fold"):
        together = pd.DataFrame(
            {"Group": plan.patients + 1, "Sample": data.samples.index[plan.rows]}
        )
        output.table(
            together[together["Group"].duplicated(keep=False)].sort_values("Group"), data, "Groups"
        )
