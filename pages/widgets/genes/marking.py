"""Users' text as HTML, with parts of it highlighted."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

# Translucent, so that the page's own text colour stays legible on them in both themes.
GENE, UNLINKED, DISEASE = "rgba(230,159,0,.35)", "rgba(128,128,128,.25)", "rgba(86,180,233,.3)"
WARNING = "rgba(215,25,28,.25)"


class Mark(NamedTuple):
    start: int
    end: int
    colour: str = GENE
    hint: str = ""
    url: str = ""


def marked(text: str, marks: Iterable[Mark], start: int = 0, end: int | None = None) -> str:
    """The text from `start` to `end`. Of two marks that overlap, the first is drawn."""
    end = len(text) if end is None else end
    parts, position = list[str](), start
    for mark in sorted(marks):
        if mark.start >= position and mark.end <= end:
            inner = escape(text[mark.start : mark.end])
            inner = link(inner, mark.url) if mark.url else inner
            parts += escape(text[position : mark.start]), highlight(inner, mark.colour, mark.hint)
            position = mark.end
    return "".join([*parts, escape(text[position:end])])


def highlight(html: str, colour: str, hint: str = "") -> str:
    style = f"background:{colour};color:inherit;border-radius:3px;padding:0 2px"
    return f'<mark title="{escape(hint)}" style="{style}">{html}</mark>'


def link(html: str, url: str) -> str:
    return (
        f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer" '
        f'style="color:inherit">{html}</a>'
    )
