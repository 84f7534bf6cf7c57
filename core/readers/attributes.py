"""Tables that declare the type of each column and have a row a sample: ARFF, Orange and C4.5."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..text import listed
from . import vocabulary as words
from .grid import Grid
from .numbers import Numbers
from .source import CUT_SHORT, Source
from .table import Table, frame

Role = Literal["feature", "class", "detail", "ignored"]
_ID = words.SAMPLE_ID | words.PLAIN_ID


@dataclass(frozen=True)
class Attribute:
    name: str
    role: Role
    levels: tuple[str, ...] = ()
    """The entries allowed, if the file lists them."""


def read_attributes(source: Source, grid: Grid, attributes: Sequence[Attribute]) -> Table:
    if not len(grid):
        raise source.error(f"it declares its columns but has no rows of values. {CUT_SHORT}")
    names = [attribute.name for attribute in attributes]
    not_features = _ID | words.LABEL
    features, details = [], {}
    for column, attribute in enumerate(attributes):
        name = attribute.name
        if (
            attribute.role == "feature"
            and name not in not_features
            and name != source.options.label
        ):
            features.append(column)
        elif attribute.role != "ignored":
            details[name] = _entries(source, grid, column, attribute)
    if ignored := [attribute.name for attribute in attributes if attribute.role == "ignored"]:
        source.note(f"These columns are marked to be ignored: {listed(ignored)}.")
    label = next((attribute.name for attribute in attributes if attribute.role == "class"), "")
    free = [a.name for a in attributes if a.name in details and a.name != label and not a.levels]
    distinct = (name for name in free if len(set(details[name])) == len(grid))
    guess = _ID.first(free) or next(distinct, "")
    id_name = source.decide("id_column", "Column of ids", guess, [*free, ""])
    ids = details.pop(id_name) if id_name else len(grid)
    values = Numbers(source, grid).measurements(range(len(grid)), features, names)
    return Table(values, frame(ids, details), frame([names[j] for j in features]), label)


def _entries(source: Source, grid: Grid, column: int, attribute: Attribute) -> list[str]:
    cells = grid.column(column)
    for line, cell in zip(grid.line_numbers, cells, strict=True):
        if attribute.levels and cell not in attribute.levels and not words.is_missing(cell):
            raise source.error(
                f"row {line}, column {column + 1} ('{attribute.name}') holds '{cell}', which is "
                f"not among the declared {listed(attribute.levels)}. Correct or declare it."
            )
    return cells
