"""Orange's .tab: three header rows, of names, types and flags."""

from .attributes import Attribute, Role, read_attributes
from .grid import cells_of, rectangle, split_rows
from .source import Source
from .table import Table, column_names

_NUMERIC = {"c", "continuous"}
_TYPES = _NUMERIC | {"d", "discrete", "s", "string", "text", "t", "time"}
_FLAGS: dict[str, Role] = {
    **dict.fromkeys(("class", "c"), "class"),
    **dict.fromkeys(("meta", "m"), "detail"),
    **dict.fromkeys(("ignore", "i", "weight", "w"), "ignored"),
}


def recognises(lines: list[str]) -> bool:
    if len(lines) < 3:
        return False
    types, flags = set(cells_of(lines[1], "\t")), lines[2].split()
    # A discrete column may list its entries in place of a type.
    has_types = types & _NUMERIC and all(kind in _TYPES or " " in kind for kind in types - {""})
    return bool(has_types) and all(flag in _FLAGS or "=" in flag for flag in flags)


def read(source: Source) -> Table:
    names = column_names(cells_of(source.lines[0].rstrip(), "\t"))
    types, flags = (cells_of(line, "\t") + [""] * len(names) for line in source.lines[1:3])
    attributes = []
    for name, kind, flag in zip(names, types, flags, strict=False):
        roles = [_FLAGS[word] for word in flag.split() if word in _FLAGS]
        roles.append("feature" if kind in _NUMERIC or not kind else "detail")
        attributes.append(Attribute(name, roles[0]))
    rows = split_rows(source.lines[3:], "\t", first_line=4)
    return read_attributes(source, rectangle(source, rows, "\t", len(names)), attributes)
