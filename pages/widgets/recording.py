"""Keeping what a page shows, for the report."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

import pandas as pd

from core.report.exports import Figure
from core.report.section import Section
from core.workspace import Study

from . import session


@dataclass
class Draft:
    findings: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    figures: dict[str, Figure] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


_OPEN: ContextVar[Draft | None] = ContextVar("draft", default=None)


def draft() -> Draft:
    """The open section. Outside any, what is added to it is dropped."""
    return _OPEN.get() or Draft()


@contextmanager
def section(title: str, about: Study | str) -> Iterator[None]:
    """Records the findings, caveats, methods, figures and tables shown inside.

    They replace the last ones with this title and subject, unless the block is cut short or
    shows no result.
    """
    token = _OPEN.set(shown := Draft())
    try:
        yield
    finally:
        _OPEN.reset(token)
    if shown.findings or shown.figures or shown.tables:
        name, state = (
            (about, None) if isinstance(about, str) else (about.data.name, about.fingerprint)
        )
        texts = tuple(shown.findings), tuple(shown.caveats), tuple(shown.methods)
        session.workspace().record(Section(title, name, state, *texts, shown.figures, shown.tables))
