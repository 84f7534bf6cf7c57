"""An abstract, and a collection of them."""

import hashlib
import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, overload

from ...errors import InputError
from ...text import counted

MAX_ABSTRACTS = 500_000
MAX_CHARACTERS = 100_000

_PMID = re.compile(r"(?:pmid:? ?|\S*pubmed\S*/)?0*([1-9]\d{0,8})(?:[.,]0{1,2}|/)?", re.IGNORECASE)
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:[,.' \xa0\u202f]\d{3})+")
_ROUNDED = re.compile(r"\d[.,]\d+e\+?\d+", re.IGNORECASE)
_NOTHING = {"", "na", "n/a", "nan", "null", "none", "-", "0", "#n/a", "[no abstract available]"}
_INLINE_TAG = re.compile(r"</?(?:[biu]|em|strong|su[bp]|inf|italic|bold|sc)>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_LINE_BREAK = re.compile(r"\s*[\t\n\r\xa0]\s*")
_RETRACTED_TITLE = re.compile(r"\W*(?:retracted(?: article)?|withdrawn)\s*[:\]]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Abstract:
    """`id` is the PMID where there is one. `text` keeps section labels, as in `RESULTS: `."""

    id: str
    pmid: str | None
    title: str
    text: str
    authors: tuple[str, ...] = ()
    journal: str = ""
    year: str = ""
    doi: str = ""
    retracted: bool = False

    @property
    def passage(self) -> str:
        """The title and the text, as they are searched. Offsets refer to this."""
        return f"{self.title}\n\n{self.text}"

    @property
    def url(self) -> str | None:
        return f"https://pubmed.ncbi.nlm.nih.gov/{self.pmid}/" if self.pmid else None


@dataclass(frozen=True, eq=False)
class Abstracts(Sequence[Abstract]):
    """Distinct abstracts, and what was noticed in reading them."""

    items: tuple[Abstract, ...]
    notes: tuple[str, ...] = ()

    @staticmethod
    def merged(found: Iterable[Abstract], notes: Iterable[str] = ()) -> "Abstracts":
        """One abstract for each PMID. Without a PMID, only the same words make a repeat."""
        distinct: dict[object, Abstract] = {}
        ids: set[str] = set()
        total = 0
        for total, abstract in enumerate(found, 1):
            if total > MAX_ABSTRACTS:
                raise InputError(
                    f"There are more than the limit of {MAX_ABSTRACTS:,} abstracts. Give fewer."
                )
            key = abstract.pmid or abstract.passage
            if key in distinct:
                abstract = _combined(distinct[key], abstract)
            elif not abstract.pmid and (abstract.id in ids or abstract.id.isdigit()):
                abstract = replace(abstract, id=f"{abstract.id}-{_digest(abstract.passage)}")
            distinct[key] = abstract
            ids.add(abstract.id)
        items = tuple(distinct.values())
        return Abstracts(items, (*notes, *_notes(items, total)))

    @cached_property
    def nbytes(self) -> int:
        return sum(400 + len(item.title) + len(item.text) for item in self.items)

    @overload
    def __getitem__(self, position: int) -> Abstract: ...
    @overload
    def __getitem__(self, position: slice) -> Sequence[Abstract]: ...
    def __getitem__(self, position: int | slice) -> Abstract | Sequence[Abstract]:
        return self.items[position]

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Abstract]:
        return iter(self.items)


def tidy_abstract(
    pmid: str,
    title: str,
    text: str,
    *,
    given_id: str = "",
    authors: Iterable[str] = (),
    journal: str = "",
    date: str = "",
    doi: str = "",
    retracted: bool = False,
) -> Abstract:
    """An abstract from fields as any format gives them."""
    title, text, pmid = _plain(title), _plain(text), _plain(pmid)
    if len(title) + len(text) > MAX_CHARACTERS:
        raise InputError(
            f"the record '{title[:40]}' is longer than the limit of {MAX_CHARACTERS:,} "
            "characters. Give abstracts, not whole articles."
        )
    if _ROUNDED.fullmatch(pmid):
        raise InputError(
            f"a spreadsheet has rounded the PMID '{pmid}'. Format the column as text, and export "
            "it again."
        )
    number = _PMID.fullmatch(re.sub(r"\D", "", pmid) if _GROUPED_DIGITS.fullmatch(pmid) else pmid)
    year = re.search(r"\d{4}", date)
    return Abstract(
        number[1] if number else pmid or given_id or f"text-{_digest(title + text)}",
        number[1] if number else None,
        title,
        text,
        tuple(filter(None, map(str.strip, authors))),
        journal.strip(),
        year[0] if year else "",
        doi.strip(),
        retracted or bool(_RETRACTED_TITLE.match(title)),
    )


def _plain(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "<" in text:
        text = _INLINE_TAG.sub("", text)
    if not text.isprintable():
        text = _LINE_BREAK.sub(" ", text.replace("\0", "")).encode(errors="replace").decode()
    text = unicodedata.normalize("NFC", text).strip()
    return "" if len(text) < 30 and text.lower() in _NOTHING else text


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def _combined(first: Abstract, second: Abstract) -> Abstract:
    """The fuller text, with every field that either has. A retraction is never lost."""
    kept, other = (second, first) if len(second.text) > len(first.text) else (first, second)
    fields = ("title", "authors", "journal", "year", "doi", "retracted")
    filled: dict[str, Any] = {name: getattr(kept, name) or getattr(other, name) for name in fields}
    return replace(kept, id=first.id, **filled)


def _notes(items: Sequence[Abstract], total: int) -> Iterator[str]:
    if repeats := total - len(items):
        yield f"Merged {counted(repeats, 'repeated record')}."
    if retracted := sum(item.retracted for item in items):
        yield f"Flagged as retracted: {counted(retracted, 'record')}."
    if bare := sum(not item.text for item in items):
        yield f"Only a title, and no abstract: {bare:,} of {counted(len(items), 'record')}."
