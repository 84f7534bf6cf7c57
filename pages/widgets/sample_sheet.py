"""Editing the sample table, and excluding samples."""

import pandas as pd
import streamlit as st

from core.dataset import BATCH, CLASS, PATIENT
from core.workspace import Study

from . import output, session

# No column read from a file has spaces round its name.
INCLUDE = " Include "


def show(study: Study) -> None:
    whole = study.whole
    columns = list(dict.fromkeys([CLASS, PATIENT, BATCH, *whole.samples.columns]))
    sheet = whole.samples.reindex(columns=columns).astype("str").fillna("")
    id_column = next(name for name in ("sample", "sample id", " sample ") if name not in columns)
    sheet = sheet.rename_axis(id_column).reset_index()

    st.caption(
        "Type or paste classes, patients and batches, and untick a sample to leave it out of every "
        "analysis. Or download the sheet, fill it in, and upload it above. A sample with no class "
        "is kept, but is not used to train or to test."
    )
    included = [row not in study.excluded for row in range(len(sheet))]
    with st.form("sample_sheet", border=False, enter_to_submit=False):
        edited = st.data_editor(
            pd.concat([pd.Series(included, name=INCLUDE), sheet], axis=1),
            hide_index=True,
            disabled=[id_column],
            key=session.key("sheet", study),
        )
        if st.form_submit_button("Save changes", type="primary"):
            session.workspace().keep(study.with_sheet(edited[columns], edited[INCLUDE].tolist()))
            st.rerun()
    output.download_table(sheet, whole, "Sample sheet", "Download the sample sheet")
