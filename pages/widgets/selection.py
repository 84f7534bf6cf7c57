"""Genes that are chosen on one page and looked up on another."""

from collections.abc import Iterable
from dataclasses import dataclass

import streamlit as st

from .. import script

_SENT = "sent_genes"


@dataclass(frozen=True)
class GeneList:
    title: str
    symbols: tuple[str, ...]


def send_to_gene_search(title: str, symbols: Iterable[str]) -> None:
    st.session_state[_SENT] = GeneList(title, tuple(dict.fromkeys(symbols)))
    st.switch_page(script("gene_search"))


def take_sent_genes() -> GeneList | None:
    """The genes that another page has just sent. They are handed over once."""
    sent: GeneList | None = st.session_state.pop(_SENT, None)
    return sent
