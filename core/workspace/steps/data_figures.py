"""Figures of a data set and its quality."""

from ...charts.quality import distributions_chart, histogram_chart, pca_chart
from ...expression import histogram
from ...report.exports import Figure
from ..cache import Cache, step
from ..study import Study
from .data import prepared, quality


@step
def histograms(cache: Cache, study: Study) -> tuple[Figure, Figure]:
    """Of the values as read, and as prepared."""
    result, name = prepared(cache, study), study.data.name
    before = histogram_chart(histogram(study.data.values), "As read", "value", name)
    after = histogram_chart(histogram(result.data.values), "Prepared", result.unit, name)
    return Figure.of(before), Figure.of(after)


@step
def distributions(cache: Cache, study: Study) -> Figure:
    checked = quality(cache, study)
    unit = prepared(cache, study).unit
    return Figure.of(distributions_chart(checked, study.labels, unit, study.data.name))


@step
def pca(cache: Cache, study: Study, by_batch: bool) -> Figure:
    checked = quality(cache, study)
    labels, by = (
        (study.data.labels(study.batch), "batch")
        if by_batch and study.batch
        else (study.labels, "class")
    )
    return Figure.of(pca_chart(checked, labels, by, study.data.name))
