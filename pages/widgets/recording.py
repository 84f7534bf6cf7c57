"""Keeping what a page shows, for the report."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace

import pandas as pd

from core.report.exports import Figure
from core.report.section import Section
from core.report.versions import versions
from core.workspace import Study

from . import session


@dataclass
class Draft:
    title: str = ""
    subject: str = ""
    is_waiting: bool = False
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
    subject, state = (
        (about, None) if isinstance(about, str) else (about.data.name, about.fingerprint)
    )
    token = _OPEN.set(shown := Draft(title, subject))
    try:
        yield
    finally:
        _OPEN.reset(token)
    if (shown.findings or shown.figures or shown.tables) and not shown.is_waiting:
        texts = tuple(shown.findings), tuple(shown.caveats), tuple(shown.methods)
        made = Section(title, subject, state, *texts, shown.figures, shown.tables, versions())
        session.workspace().record(made)


def supersede() -> Section | None:
    """Marks the open section's last result as out of date, since a new one is awaited."""
    shown, workspace = draft(), session.workspace()
    shown.is_waiting = True
    if last := workspace.section(shown.subject, shown.title):
        workspace.record(replace(last, is_superseded=True))
    return last
