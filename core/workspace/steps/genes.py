"""Searching the probes of a data set."""

from ...charts.expression import expression_chart
from ...dataset import Dataset
from ...genes import SearchResult
from ...report.exports import Figure
from ..cache import Cache, step
from ..study import Study
from .data import prepared, probe_index


@step
def search(cache: Cache, data: Dataset, keyword: str, measure: str) -> SearchResult:
    return probe_index(cache, data).search(keyword, measure)


@step
def expression(cache: Cache, study: Study, column: int) -> Figure:
    result = prepared(cache, study)
    title = probe_index(cache, study.data).probes[column].title
    values = result.normalised[:, column]
    return Figure.of(expression_chart(values, study.labels, title, result.unit, study.data.name))
