"""Signs of faulty, repeated or confounded samples."""

import pandas as pd
import streamlit as st

from core.report.findings.data import confounding_finding, quality_finding
from core.validation import confounding
from core.workspace import Study
from core.workspace.steps import data as data_steps
from core.workspace.steps import data_figures

from . import output, session
from .text import finding, literal


def warn_of_confounding(study: Study) -> None:
    if study.batch:
        found = confounding(study.labels, study.data.labels(study.batch))
        if found.is_present:
            st.warning(literal(confounding_finding(found)), icon=":material/warning:")


def show(study: Study) -> None:
    data, cache = study.data, session.workspace().cache
    with st.spinner("Checking the samples"):
        checked = data_steps.quality(cache, study).samples
        groups = data_steps.near_duplicates(cache, data)
    ids = data.samples.index
    concerns = pd.DataFrame(
        {
            "Sample": ids,
            "Concern": checked["concern"],
            "Correlation with its nearest": checked["resemblance"].round(2),
            "Usual correlation": round(checked["resemblance"].median(), 2),
        }
    )
    concerns = concerns[concerns["Concern"] != ""]
    alike = [", ".join(same) for _, same in pd.Series(ids).groupby(groups) if len(same) > 1]

    finding(quality_finding(len(concerns), len(alike), data.values.shape[1]))
    warn_of_confounding(study)
    if len(concerns):
        output.table(concerns, data, "Outliers")
    if alike:
        st.caption(
            "Near-duplicates may be copies or replicates. "
            "They stay in one fold unless a patient column says otherwise."
        )
        output.table(pd.DataFrame({"Near-duplicates": alike}), data, "Near-duplicates")
    output.figure(data_figures.distributions(cache, study), data, "Distributions")

    left, right = st.columns(2, gap="large")
    with left:
        output.figure(data_figures.pca(cache, study, False), data, "PCA by class")
    if not study.batch:
        right.caption(
            "To check for batch effects, choose a batch column in the sidebar, "
            "or fill one in under Samples."
        )
        return
    with right:
        output.figure(data_figures.pca(cache, study, True), data, "PCA by batch")
    if study.label:
        found = confounding(study.labels, data.labels(study.batch))
        st.markdown("**Class against batch**")
        st.caption(literal(confounding_finding(found)))
        counts = found.counts.add_prefix("Class ").rename_axis("Batch").reset_index()
        output.table(counts, data, "Class against batch")
