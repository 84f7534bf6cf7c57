"""The visitor's workspace, and what this browser tab has selected in it."""

import secrets
from typing import Literal, TypedDict

import streamlit as st

from core.examples import EXAMPLES, load_example
from core.workspace import Registry, Study, Workspace

from .cookie import COOKIE

REGISTRY = Registry()
ACTIVE = "active_data"
_TO_OPEN, _TAB = "data_to_open", "tab"


def tab_id() -> str:
    return str(st.session_state.setdefault(_TAB, secrets.token_urlsafe(32)))


def workspace() -> Workspace:
    """By the browser's cookie. A browser that refuses cookies gets one for the life of its tab."""
    cookie = st.context.cookies.get(COOKIE)
    return REGISTRY.workspace(cookie if cookie and isinstance(cookie, str) else tab_id())


def open_data(name: str) -> None:
    """Selects one of the workspace's data sets, from the next rerun on."""
    st.session_state[_TO_OPEN] = name


def open_example(example: str) -> None:
    with st.spinner(f"Opening {EXAMPLES[example].title}"):
        open_data(workspace().add(load_example(example)))


def settle_selection(names: list[str]) -> None:
    """Points the data set selector at what was just opened, or else at something that exists."""
    wishes = (
        st.session_state.pop(_TO_OPEN, None),
        st.session_state.get(ACTIVE),
        workspace().last_opened,
    )
    st.session_state[ACTIVE] = next((name for name in wishes if name in names), names[-1])


def study() -> Study | None:
    """The selected data set."""
    return workspace().studies.get(st.session_state.get(ACTIVE, ""))


def key(name: str, selected: Study) -> str:
    """A widget key for a choice that makes sense for these data only."""
    return f"{name}_{selected.data.fingerprint[:16]}"


class Remembered(TypedDict):
    key: str
    persist_state: Literal["session"]


def remembered(key: str) -> Remembered:
    """The keywords that make a widget keep its value, which must be plain data."""
    return Remembered(key=key, persist_state="session")
