"""Weka's ARFF, dense and sparse."""

import re
from dataclasses import replace

from . import vocabulary as words
from .attributes import Attribute, read_attributes
from .grid import HIDDEN, Row, rectangle
from .source import CUT_SHORT, Source
from .table import Table

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)


def recognises(lines: list[str]) -> bool:
    return next(filter(_has_content, lines), "").lstrip().lower().startswith("@relation")


def read(source: Source) -> Table:
    content = ((n, line) for n, line in enumerate(source.lines, 1) if _has_content(line))
    attributes = []
    for number, line in content:
        if line.strip().lower() == "@data":
            break
        if match := _ATTRIBUTE.match(line):
            attributes.append(_attribute(*match.groups()))
        elif not line.lstrip().lower().startswith("@relation"):
            raise source.error(f"row {number} should declare an attribute or @data. {CUT_SHORT}")
    # ARFF marks no class. Weka takes the last attribute.
    nominal = [index for index, attribute in enumerate(attributes) if attribute.levels]
    if nominal and not words.LABEL.first([attribute.name for attribute in attributes]):
        attributes[nominal[-1]] = replace(attributes[nominal[-1]], role="class")
    lines = list(content)
    source.check_cells(len(lines) * len(attributes))
    omitted = [a.levels[0].replace(",", HIDDEN) if a.levels else "0" for a in attributes]
    rows = []
    for number, line in lines:
        text = line.strip()
        text = _dense(source, number, text, omitted) if text[0] == "{" else _unquoted(text)
        rows.append(Row(number, text, text.count(",") + 1, text.rstrip(",").count(",") + 1))
    return read_attributes(source, rectangle(source, rows, ",", len(attributes)), attributes)


def _has_content(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "%")


def _unquoted(text: str) -> str:
    """ARFF mixes both kinds of quote, and escapes with a backslash."""
    if "'" not in text and '"' not in text:
        return text
    return re.sub(_QUOTED, lambda m: re.sub(r"\\(.)", r"\1", m[0][1:-1]).replace(",", HIDDEN), text)


def _attribute(name: str, kind: str) -> Attribute:
    name = _unquoted(name).replace(HIDDEN, ",")
    if kind.lower().startswith(("numeric", "real", "integer")):
        return Attribute(name, "feature")
    if not kind.startswith("{"):
        return Attribute(name, "detail")
    levels = _unquoted(kind[1:].rpartition("}")[0]).split(",")
    return Attribute(name, "detail", tuple(level.strip().replace(HIDDEN, ",") for level in levels))


def _dense(source: Source, number: int, text: str, omitted: list[str]) -> str:
    cells = omitted.copy()
    for pair in filter(str.strip, _unquoted(text[1:].removesuffix("}")).split(",")):
        index, _, entry = pair.strip().replace("\t", " ").partition(" ")
        if not (index.isdecimal() and int(index) < len(cells) and entry):
            raise source.error(
                f"row {number} holds '{pair.strip()[:60]}' where an attribute's number and its "
                "value are expected. Correct it."
            )
        cells[int(index)] = entry
    if not text.endswith("}"):
        raise source.error(f"row {number} has no closing brace. {CUT_SHORT}")
    return ",".join(cells)
