"""Read counts from featureCounts, and from htseq-count, which writes a file for each sample."""

import re

from .grid import tab_grid
from .numbers import Numbers
from .source import Source
from .table import Table, frame
from .vocabulary import ANY_ID, SYMBOL

_FEATURECOUNTS_HEADER = "Geneid\tChr\tStart\tEnd\tStrand\tLength\t"
_FIRST_SAMPLE = 6


def recognises(lines: list[str]) -> bool:
    if any(line.startswith(_FEATURECOUNTS_HEADER) for line in lines[:2]):
        return True
    if not all(re.fullmatch(r"[^\t,;]+\t\d+", line) for line in lines[:100] if line):
        return False
    # A sample sheet with coded classes has the same form, but few different numbers.
    is_varied = len({line.partition("\t")[2] for line in lines}) > 2
    return is_varied and lines[0].partition("\t")[0] not in ANY_ID | SYMBOL


def read(source: Source) -> Table:
    if source.lines[0].startswith(("#", _FEATURECOUNTS_HEADER)):
        grid = tab_grid(source, start=source.lines[0].startswith("#"))
        headings, rows = grid.row(0), range(1, len(grid))
        columns = range(_FIRST_SAMPLE, grid.width)
        samples = _short_names(source, headings[_FIRST_SAMPLE:])
        source.note("The columns Chr, Start, End, Strand and Length were ignored.")
    else:
        grid = tab_grid(source, 0)
        headings, rows, columns = ["gene", "count"], range(len(grid)), range(1, 2)
        samples = [sample_name(source)]
    values = Numbers(source, grid).measurements(rows, columns, headings)
    return Table(values.T, frame(samples), frame(grid.column(0, rows)))


def sample_name(source: Source) -> str:
    """The id of a sample that has a file to itself."""
    return re.sub(r"(?i)(\.(gz|txt|tsv|csv|tab|counts?|htseq))+$", "", source.name)


def _short_names(source: Source, paths: list[str]) -> list[str]:
    names = [re.sub(r"^.*[/\\]|\.[bs]am$", "", path) for path in paths]
    if names == paths or len(set(names)) < len(names):
        return paths
    source.note("The samples were named after their alignment files, without folder and ending.")
    return names
