"""What a page does when it lacks the data that it needs."""

from typing import NoReturn

import streamlit as st

from core.examples import EXAMPLES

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
        st.page_link("pages/upload.py", label="Upload your own", icon=":material/upload:")
    st.stop()


def data(*examples: str) -> session.Current:
    return session.current() or offer("No data is open yet.", *examples)


def classes(current: session.Current, *examples: str) -> str:
    """The class column."""
    return current.label or offer(
        f"The samples of {current.data.name} have no classes to predict. Add a sample sheet, "
        "or choose the class column, on the Upload page.",
        *examples,
    )
