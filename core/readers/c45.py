"""C4.5: a .names file declares the classes and columns of .data files, which have no header."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ..dataset import CLASS
from .attributes import Attribute, Role, read_attributes
from .grid import rectangle, split_rows
from .source import Source
from .table import Table

_ROLES: dict[str, Role] = {"continuous": "feature", "ignore": "ignored", "label": "detail"}


def recognises(lines: list[str]) -> bool:
    return any(re.search(r":\s*continuous$", line) for line in islice(_entries(lines), 1, 20))


def read_names(source: Source) -> list[Attribute]:
    classes, *declarations = _entries(source.lines)
    attributes = []
    for declaration in declarations:
        name, _, kind = (part.strip() for part in declaration.rpartition(":"))
        if not name or not (kind in _ROLES or "," in kind or kind.startswith("discrete")):
            raise source.error(
                f"'{declaration[:60]}' does not declare a column. Write it as 'name: continuous'."
            )
        # C5.0 names the class's column, where C4.5 lists the classes and puts them last.
        attributes.append(
            Attribute(name, "class" if name == classes else _ROLES.get(kind, "detail"))
        )
    if all(attribute.role != "class" for attribute in attributes):
        attributes.append(Attribute(CLASS, "class", tuple(map(str.strip, classes.split(",")))))
    return attributes


def read(source: Source, attributes: Sequence[Attribute]) -> Table:
    rows = split_rows([_without_punctuation(line) for line in source.lines], ",")
    return read_attributes(source, rectangle(source, rows, ",", len(attributes)), attributes)


def _without_punctuation(line: str) -> str:
    """A bar starts a comment, and a full stop may end an entry."""
    return line.partition("|")[0].strip().removesuffix(".")


def _entries(lines: list[str]) -> Iterator[str]:
    return filter(None, map(_without_punctuation, lines))
