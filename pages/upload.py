import streamlit as st

from pages import script
from pages.widgets import overview, preparation, quality, sample_sheet, session, uploading
from pages.widgets.text import literal

VIEWS = {
    "Overview": overview.show,
    "Samples": sample_sheet.show,
    "Preparation": preparation.show,
    "Quality": quality.show,
}

st.title("Upload")
st.caption(
    "CSV, TSV, Excel, GCT, RES, GEO, ARFF, Orange, C4.5, featureCounts, htseq or MATLAB files, "
    "plain or gzipped, with samples in rows or columns."
)
uploading.choose_files()

study = session.study()
if study is None:
    st.page_link(
        script("home"), label="No file at hand? Open an example", icon=":material/science:"
    )
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    st.subheader(literal(study.whole.name), anchor=False)
    with st.popover("Remove", icon=":material/delete:", key=session.key("remove", study)):
        if st.button("Remove this data set, with its edits and results"):
            session.workspace().remove(study.whole.name)
            st.rerun()

for tab, show in zip(
    st.tabs(list(VIEWS), key="view", on_change="rerun"), VIEWS.values(), strict=True
):
    if tab.open:
        with tab:
            show(study)
