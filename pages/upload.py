import numpy as np
import pandas as pd
import streamlit as st

from core.workspace import steps
from pages.widgets import output, session, uploading
from pages.widgets.text import literal

PREVIEW_FEATURES, PREVIEW_SAMPLES = 50, 30

st.title("Upload")
st.caption(
    "CSV or TSV with samples in rows or columns, or a MATLAB file with Y/MZ/grp, obs/grp or X/Y. "
    "Classes come from a column or row of the table, or from a sample sheet."
)
uploading.choose_files()

current = session.current()
if current is None:
    st.page_link(
        "pages/home.py", label="No file at hand? Open an example", icon=":material/science:"
    )
    st.stop()
data = current.data

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.subheader(literal(data.name), anchor=False)
    if st.button("Remove", icon=":material/delete:", help="Close this data set and its results."):
        session.workspace().remove(data.name)
        st.rerun()

scale = steps.scale(current.cache, data)
with st.container(horizontal=True, gap="large"):
    st.metric("Samples", f"{data.values.shape[0]:,}", width="content")
    st.metric("Features", f"{data.values.shape[1]:,}", width="content")
    st.metric("Missing values", f"{np.isnan(data.values).sum():,}", width="content")
    st.metric("Detected scale", scale.name, width="content")
st.caption(f"For analysis: {scale.explanation}")
if data.notes:
    st.info("\n".join(f"- {literal(note)}" for note in data.notes), title="Noted while reading")
uploading.show_decisions(data.name)

left, right = st.columns([1, 3])
with left:
    st.markdown("**Classes**")
    if current.label:
        counts = data.labels(current.label).fillna("(no class)").value_counts().sort_index()
        output.table(pd.DataFrame({"Class": counts.index, "Samples": counts}), data, "Classes")
    else:
        st.write("None found. Add a sample sheet to use the GA and the accuracy comparison.")
with right:
    values, samples = st.tabs(["First values, as read", "Samples"])
    corner = pd.DataFrame(
        data.values[:PREVIEW_SAMPLES, :PREVIEW_FEATURES].T,
        data.features.index[:PREVIEW_FEATURES],
        data.samples.index[:PREVIEW_SAMPLES],
    )
    # A table cannot show two columns of one name.
    corner.columns = corner.columns + [" " * n for n in corner.T.groupby(level=0).cumcount()]
    values.dataframe(corner, height=320, alt="The first values")
    with samples:
        output.table(
            data.samples.rename_axis("Sample id").reset_index(allow_duplicates=True),
            data,
            "Samples",
            height=320,
        )
