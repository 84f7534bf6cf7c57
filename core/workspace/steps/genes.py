"""Searching the probes of a data set."""

import pandas as pd

from ...charts.expression import expression_chart
from ...dataset import Dataset
from ...expression import most_variable
from ...genes import ProbeIndex, SearchResult
from ...report.exports import Figure
from ..cache import Cache, step
from ..study import Study
from .data import prepared, probe_index
from .literature_sources import LiteratureSources, dictionary

_BUNDLED = LiteratureSources()


def probes(cache: Cache, data: Dataset, sources: LiteratureSources) -> ProbeIndex:
    """Annotated by the user's dictionaries too, if there are any."""
    return _own_probes(cache, data, sources) if sources.dictionaries else probe_index(cache, data)


@step
def _own_probes(cache: Cache, data: Dataset, sources: LiteratureSources) -> ProbeIndex:
    return ProbeIndex(data, dictionary(cache, sources))


@step
def search(
    cache: Cache, data: Dataset, keyword: str, measure: str, sources: LiteratureSources = _BUNDLED
) -> SearchResult:
    return probes(cache, data, sources).search(keyword, measure)


@step
def most_varied(cache: Cache, study: Study, sources: LiteratureSources) -> pd.DataFrame:
    result = prepared(cache, study)
    columns = result.kept[most_variable(result.data.values, 50)]
    return probes(cache, study.data, sources).describe(columns.tolist())


@step
def expression(cache: Cache, study: Study, column: int) -> Figure:
    result = prepared(cache, study)
    title = probe_index(cache, study.data).probes[column].title
    values = result.normalised[:, column]
    return Figure.of(expression_chart(values, study.labels, title, result.unit, study.data.name))
