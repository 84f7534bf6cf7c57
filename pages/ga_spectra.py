import streamlit as st

from pages.widgets import session
from pages.widgets.spectra import ga_search, new_patients

TASKS = {"Find a panel": ga_search.show, "Classify new patients": new_patients.show}

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("GA spectra")
    task = st.segmented_control(
        "Task",
        list(TASKS),
        default=next(iter(TASKS)),
        required=True,
        label_visibility="collapsed",
        **session.remembered("ga_task"),
    )
TASKS[task]()
