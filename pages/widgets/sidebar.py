"""The choice of data set, class and patient that holds on every page."""

import streamlit as st

from core.dataset import CLASS, PATIENT
from core.text import counted

from . import session

MOST_CLASSES = 30


def choose_data() -> None:
    workspace = session.workspace()
    datasets = dict(workspace.datasets)
    if not datasets:
        session.set_current(None)
        st.sidebar.caption("No data is open yet.")
        return

    session.settle_selection(list(datasets))
    workspace.last_opened = name = st.sidebar.selectbox(
        "Data set", list(datasets), key=session.ACTIVE
    )
    data = datasets[name]
    samples, features = data.values.shape
    st.sidebar.caption(f"{counted(samples, 'sample')}, {counted(features, 'feature')}")

    levels = data.samples.nunique()
    classes = [
        c for c in levels.index if c == CLASS or 2 <= levels[c] <= min(MOST_CLASSES, samples - 1)
    ]
    label = None
    if classes:
        label = st.sidebar.selectbox(
            "Class column",
            sorted(classes, key=lambda column: column != CLASS),
            key=f"label_{data.fingerprint}",
            help="What to colour by and to predict.",
            persist_state="session",
        )
    patients = [c for c in levels.index if c not in (CLASS, label) and levels[c] >= 2]
    group = None
    if patients:
        options = (
            sorted(patients, key=lambda c: c != PATIENT)
            if PATIENT in patients
            else [None, *patients]
        )
        group = st.sidebar.selectbox(
            "Patient column",
            options,
            format_func=lambda column: column or "None: find near-duplicates",
            key=f"group_{data.fingerprint}",
            help="One patient's samples are never split between training and testing.",
            persist_state="session",
        )
    session.set_current(session.Current(data, label, group, workspace.cache))
