import streamlit as st

from core.examples import EXAMPLES
from core.workspace.lab_folder import LabFolder
from core.workspace.steps.literature_sources import shelve_abstracts
from pages import script
from pages.server.state import registry
from pages.widgets import session
from pages.widgets.genes import gene_query, pubmed
from pages.widgets.home import tour, workspaces
from pages.widgets.upload import uploading

FIRST_PAGES = {
    "leukemia": ("clustering", "Cluster"),
    "colon": ("accuracy", "Compare"),
    "serum": ("ga_spectra", "Pick peaks"),
    "simulated": ("ga_spectra", "Pick peaks"),
}


def offer_examples() -> None:
    st.subheader("Examples")
    for column, (name, example) in zip(st.columns(4, border=True), EXAMPLES.items(), strict=True):
        page, action = FIRST_PAGES[name]
        with column:
            with st.container(height="stretch"):
                st.markdown(f"**{example.title}**\n\n{example.summary}")
                st.caption(example.source)
            if st.button(action, key=f"open_{name}", width="stretch"):
                session.open_example(name)
                st.switch_page(script(page))


def offer_lab_folder(folder: LabFolder) -> None:
    def chosen(kind: str, names: list[str]) -> str | None:
        if not names:
            return None
        name = st.selectbox(f"The lab's {kind}", names)
        return name if st.button("Open", key=f"open_lab_{kind}") else None

    st.subheader("From the lab's folder")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        data = chosen("data sets", folder.data_sets())
        abstracts = chosen("abstracts", folder.abstracts())
    if data:  # The Upload page reads it, and can ask about anything that is ambiguous.
        uploading.read_soon(folder.upload(data))
        st.switch_page(script("upload"))
    if abstracts:
        with st.spinner("Reading", show_time=True):
            name = shelve_abstracts(session.workspace(), folder.abstract_files(abstracts))
        session.preset({pubmed.SOURCE: name})
        gene_query.search_for([])
        st.switch_page(script("gene_search"))


st.title("markerlab")
st.write(
    "From an expression table or mass spectra to candidate biomarkers, the literature on them, "
    "and an honest figure for how well they classify patients."
)
with st.container(horizontal=True):
    tour.offer()
    if st.button("Upload your data", icon=":material/upload:"):
        st.switch_page(script("upload"))

offer_examples()
if lab_folder := registry().settings.lab_folder:
    offer_lab_folder(LabFolder(lab_folder))
workspaces.show()
st.caption("For research use only. Your data stays on the computer that serves this page.")
