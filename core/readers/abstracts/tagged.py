"""MEDLINE (.nbib) and RIS: a tag, a dash and a value, which may run on over further lines."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ...errors import InputError
from ..source import CUT_SHORT
from .abstract import Abstract, tidy_abstract

_FIELD = re.compile(r"(?:([A-Z][A-Z\d])\s{1,2}|([A-Z]{3})\s|([A-Z]{4}))[-\u2013\u2014](?:\s|$)")
_PMID_IN_TEXT = re.compile(r"(?:PMID: ?|pubmed\.ncbi\.nlm\.nih\.gov/|nih\.gov/pubmed/)(\d+)")
_Fields = defaultdict[str, list[str]]


def starts_medline(line: str) -> bool:
    return line.startswith("PMID- ")


def starts_ris(line: str) -> bool:
    return line.startswith(("TY  - ", "TY - "))


def read_medline(lines: list[str]) -> Iterator[Abstract]:
    for fields in _records(lines, "PMID"):
        dois = (value for value in fields["AID"] + fields["LID"] if value.endswith(" [doi]"))
        yield tidy_abstract(
            fields["PMID"][0],
            _first(fields, "TI", "BTI"),
            " ".join(fields["AB"] or fields["OAB"]),
            authors=fields["AU"] + fields["CN"],
            journal=_first(fields, "JT", "TA", "BTI"),
            date=_first(fields, "DP"),
            doi=next(dois, "").removesuffix(" [doi]"),
            retracted="Retracted Publication" in fields["PT"] or bool(fields["RIN"]),
        )


def read_ris(lines: list[str]) -> Iterator[Abstract]:
    for fields in _records(lines, "TY"):
        title = _first(fields, "TI", "T1")
        if "ER" not in fields:
            raise InputError(f"the record '{title[:40]}' has no end (ER). {CUT_SHORT}")
        remarks = " ".join(fields["M3"] + fields["N1"] + fields["KW"]).casefold()
        yield tidy_abstract(
            _pmid_in_ris(fields),
            title,
            " ".join(fields["AB"] or fields["N2"]),
            given_id=_first(fields, "DO"),
            authors=fields["AU"] + fields["A1"],
            journal=_first(fields, "JF", "T2", "JO", "JA", "J2"),
            date=_first(fields, "PY", "Y1", "DA"),
            doi=_first(fields, "DO"),
            retracted="retracted publication" in remarks or "retracted article" in remarks,
        )


def _pmid_in_ris(fields: _Fields) -> str:
    """RIS has no tag for it. A number counts only where its database is known to put one."""
    database = " ".join(fields["DB"] + fields["DP"] + fields["UR"]).casefold()
    numbers = fields["PM"] + _PMID_IN_TEXT.findall(" ".join(fields["UR"] + fields["N1"]))
    if "embase" in database:
        numbers += fields["C5"]
    elif "scopus" in database:
        numbers += fields["C2"]
    elif re.search("pubmed|medline|nlm", database):
        numbers += fields["AN"]
    return next(filter(str.isdigit, numbers), "")


def _records(lines: list[str], first_tag: str) -> Iterator[_Fields]:
    fields: _Fields = defaultdict(list)
    values = [""]
    for line in lines:
        if field := _FIELD.match(line.lstrip("\ufeff")):
            tag = field[1] or field[2] or field[3]
            if tag == first_tag:
                if first_tag in fields:
                    yield fields
                fields = defaultdict(list)
            values = fields[tag]
            values.append(field.string[field.end() :].strip())
        elif line.strip():
            values[-1] += f" {line.strip()}"
    yield fields


def _first(fields: _Fields, *tags: str) -> str:
    return next((value for tag in tags for value in fields[tag] if value), "")
