"""Taking files into the workspace, and letting the user correct how they were read."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.errors import InputError
from core.readers import Decision, File
from core.workspace import Upload

from . import session
from .text import literal

_WANTED, _FAILED = "upload_wanted", "upload_failed"
_FILES, _SHEET = "upload_files", "upload_sheet"


def choose_files() -> None:
    """The uploaders. Files are read at once, because a page switch empties them."""
    left, right = st.columns(2)
    left.file_uploader(
        "Table or spectra",
        accept_multiple_files=True,
        key=_FILES,
        on_change=_files_changed,
        help="Samples may be rows or columns. Several files of one platform become one data set.",
    )
    right.file_uploader(
        "Sample sheet (optional)",
        key=_SHEET,
        on_change=_files_changed,
        help="A row for each sample: its id, its class and, if known, its patient. "
        "It is joined by id. On its own, it is added to the open data set.",
    )
    if wanted := st.session_state.pop(_WANTED, None):
        _read(wanted)
    if failure := st.session_state.get(_FAILED):
        _show_failure(*failure)


def show_decisions(name: str) -> None:
    """A selector for each decision made in reading a data set, if it was uploaded."""
    if name not in session.workspace().uploads:
        return
    upload, decisions = session.workspace().uploads[name]
    if decisions:
        with st.expander("How the file was read", expanded=True, icon=":material/rule:"):
            columns = st.columns(4)
            for place, decision in enumerate(decisions):
                with columns[place % 4]:
                    _ask(upload, decision, key=f"{name}_{decision}")


def _files_changed() -> None:
    files = tuple(File(file.name, file.getvalue()) for file in st.session_state[_FILES] or ())
    chosen = st.session_state[_SHEET]
    sheet = File(chosen.name, chosen.getvalue()) if chosen else None
    st.session_state.pop(_FAILED, None)
    if files or sheet:
        st.session_state[_WANTED] = Upload(files, sheet)


def _read(upload: Upload) -> None:
    workspace, current = session.workspace(), session.current()
    try:
        with st.spinner("Reading", show_time=True):
            name = workspace.read(upload, current.data.name if current else None)
    except InputError as error:
        st.session_state[_FAILED] = (upload, str(error), getattr(error, "decision", None))
    else:
        st.session_state.pop(_FAILED, None)
        session.open_data(name)
        st.rerun()


def _show_failure(upload: Upload, message: str, question: Decision | None) -> None:
    if question:
        st.warning(literal(message), icon=":material/help:")
        _ask(upload, question, key=f"question_{question}")
        return
    st.error(literal(message), icon=":material/error:")
    if current := session.current():
        st.caption(literal(f"Nothing was changed: {current.data.name} is still open."))


def _ask(upload: Upload, decision: Decision, key: str) -> None:
    def answer() -> None:
        value = st.session_state.pop(key)  # If reading fails, the selector goes back.
        change: dict[str, Any] = {decision.option: tuple(value) if decision.parts else value}
        st.session_state[_WANTED] = replace(upload, options=replace(upload.options, **change))

    if decision.parts:
        st.multiselect(
            literal(decision.title), decision.parts, decision.value, key=key, on_change=answer
        )
    else:
        index = None if decision.value is None else decision.choices.index(decision.value)
        st.selectbox(
            literal(decision.title),
            decision.choices,
            index,
            decision.describe,
            key=key,
            on_change=answer,
        )
