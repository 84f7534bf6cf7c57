import streamlit as st

from core.examples import EXAMPLES
from pages import script
from pages.widgets import session, workspaces

FIRST_PAGES = {
    "leukemia": ("clustering", "Cluster"),
    "colon": ("accuracy", "Compare accuracy"),
    "serum": ("ga_spectra", "Pick peaks"),
    "simulated": ("ga_spectra", "Pick peaks"),
}
TOUR = {
    "upload": "Read an expression table or a matrix of mass spectra, and see what was understood.",
    "gene_search": "Find a gene's probes under any of its names, and see it class by class.",
    "clustering": "Group the samples by context rank (RBHCA) without using their classes.",
    "ga_spectra": "Let a genetic algorithm pick the peaks that tell the classes apart.",
    "accuracy": "Test RBHCA against NNGE, IBL and others on patients that they have not seen.",
}

st.title("markerlab")
st.write(
    "From an expression table or mass spectra to candidate biomarkers, with an honest figure for "
    "how well they classify patients."
)

st.subheader("Open an example")
for column, (name, example) in zip(st.columns(4, border=True), EXAMPLES.items(), strict=True):
    page, action = FIRST_PAGES[name]
    with column:
        with st.container(height="stretch"):
            st.markdown(f"**{example.title}**\n\n{example.summary}")
            st.caption(example.source)
        if st.button(action, key=f"open_{name}", type="primary", width="stretch"):
            session.open_example(name)
            st.switch_page(script(page))

workspaces.show()

st.subheader("What you can do")
for page, purpose in TOUR.items():
    link, text = st.columns([1, 3], vertical_alignment="center")
    link.page_link(script(page), icon=":material/arrow_forward:")
    text.write(purpose)
st.caption("For research use only. Your data stays on the computer that serves this page.")
