"""What a page does when it lacks the data that it needs."""

from typing import NoReturn

import streamlit as st

from core.examples import EXAMPLES
from core.workspace import Study

from .. import script
from . import session
from .text import literal


def offer(reason: str, *examples: str) -> NoReturn:
    """Says what is missing, offers the examples that fit and the Upload page, and stops."""
    st.info(literal(reason), icon=":material/info:")
    with st.container(horizontal=True, vertical_alignment="center"):
        for example in examples:
            title = f"Open example: {EXAMPLES[example].title}"
            if st.button(title, type="primary" if example == examples[0] else "secondary"):
                session.open_example(example)
                st.rerun()
        st.page_link(script("upload"), label="Upload your own", icon=":material/upload:")
    st.stop()


def study(*examples: str) -> Study:
    return session.study() or offer("No data is open yet.", *examples)


def classes(selected: Study, *examples: str) -> str:
    """The class column."""
    return selected.label or offer(
        f"The samples of {selected.data.name} have no classes. Choose a class column "
        "in the sidebar, or add the classes on the Upload page.",
        *examples,
    )
