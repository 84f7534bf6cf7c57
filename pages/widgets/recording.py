"""Keeping what a page shows, for the report."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace

import pandas as pd

from core.report.exports import Figure
from core.report.section import Section
from core.report.versions import versions
from core.text import counted, series
from core.workspace import Study
from core.workspace.codec import digest

from . import session


@dataclass
class Draft:
    title: str = ""
    subject: str = ""
    is_waiting: bool = False
    others: dict[str, str] = field(default_factory=dict)
    findings: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    figures: dict[str, Figure] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


_OPEN: ContextVar[Draft | None] = ContextVar("draft", default=None)
_BASIS: ContextVar[tuple[str, str] | None] = ContextVar("basis", default=None)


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
        if isinstance(about, Study) and about.excluded:
            ids = about.whole.samples.index[sorted(about.excluded)]
            shown.methods.append(f"Excluded: {counted(len(ids), 'sample')} ({series(ids, 20)}).")
        texts = tuple(shown.findings), tuple(shown.caveats), tuple(shown.methods)
        made = Section(title, subject, state, *texts, shown.figures, shown.tables, versions())
        session.workspace().record(replace(made, basis=_BASIS.get(), others=shown.others))


@contextmanager
def resting_on(name: str, study: Study, *settings: object) -> Iterator[None]:
    """For settings that several sections share. Those made with other values go out of date."""
    workspace, basis = session.workspace(), (name, digest(repr(settings).encode()))
    for last in workspace.sections:
        if last.subject == study.data.name and last.basis and last.basis[0] == name:
            workspace.record(replace(last, is_superseded=last.basis != basis))
    token = _BASIS.set(basis)
    try:
        yield
    finally:
        _BASIS.reset(token)


def supersede() -> Section | None:
    """Marks the open section's last result as out of date, since a new one is awaited."""
    shown, workspace = draft(), session.workspace()
    shown.is_waiting = True
    if last := workspace.section(shown.subject, shown.title):
        workspace.record(replace(last, is_superseded=True))
    return last
