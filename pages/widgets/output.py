"""Figures and tables, each with its download."""

import re
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.dataset import Dataset
from core.report.exports import Figure, table_csv

FIGURE_TYPES = {"png": "image/png", "svg": "image/svg+xml", "pdf": "application/pdf"}


def figure(shown: Figure, data: Dataset, name: str) -> None:
    with st.container(gap=None):
        st.vega_lite_chart(shown.spec, width="stretch", alt=name)
        with st.container(horizontal=True, horizontal_alignment="right"):
            for file_type, mime in FIGURE_TYPES.items():
                _download(partial(shown.export, file_type), data, name, file_type, mime)


def table(shown: pd.DataFrame, data: Dataset, name: str, **options: Any) -> Any:
    """Shows a table's columns. `options` and the return value are those of `st.dataframe`."""
    with st.container(gap=None):
        event = st.dataframe(shown, hide_index=True, alt=name, placeholder="", **options)
        with st.container(horizontal=True, horizontal_alignment="right"):
            _download(partial(table_csv, shown), data, name, "csv", "text/csv")
    return event


def _download(content: partial[bytes], data: Dataset, name: str, file_type: str, mime: str) -> None:
    stem = re.sub(r"\W+", "-", f"{data.name} {name}").strip("-").lower()
    st.download_button(
        file_type.upper(),
        content,
        file_name=f"{stem}.{file_type}",
        mime=mime,
        key=f"download_{name}_{file_type}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
        size="small",
    )
