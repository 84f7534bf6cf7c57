"""Cached figures: building a chart costs more than the rest of a page's rerun.

They take the whole study, so any change to it draws them anew, from steps that are still cached.
"""

from .. import charts
from ..clustering import ClusterSettings, cut_tree
from ..expression import histogram
from ..genetic import Selection
from ..report.exports import Figure
from . import steps
from .cache import Cache, step
from .study import Study


@step
def histograms(cache: Cache, study: Study) -> tuple[Figure, Figure]:
    """Of the values as read, and as prepared."""
    result, name = _prepared(cache, study), study.data.name
    before = charts.histogram_chart(histogram(study.data.values), "As read", "value", name)
    after = charts.histogram_chart(histogram(result.data.values), "Prepared", result.unit, name)
    return Figure.of(before), Figure.of(after)


@step
def distributions(cache: Cache, study: Study) -> Figure:
    quality = steps.quality(cache, study.data, study.preparation)
    unit = _prepared(cache, study).unit
    return Figure.of(charts.distributions_chart(quality, study.labels, unit, study.data.name))


@step
def pca(cache: Cache, study: Study, by_batch: bool) -> Figure:
    quality = steps.quality(cache, study.data, study.preparation)
    labels, by = (
        (study.data.labels(study.batch), "batch")
        if by_batch and study.batch
        else (study.labels, "class")
    )
    return Figure.of(charts.pca_chart(quality, labels, by, study.data.name))


@step
def expression(cache: Cache, study: Study, column: int) -> Figure:
    result = _prepared(cache, study)
    title = steps.probe_index(cache, study.data).probes[column].title
    values = result.normalised[:, column]
    return Figure.of(
        charts.expression_chart(values, study.labels, title, result.unit, study.data.name)
    )


@step
def heatmap(cache: Cache, study: Study, settings: ClusterSettings, k: int) -> Figure:
    result = steps.cluster_map(cache, study.data, study.preparation, settings)
    cut = cut_tree(result.sample_tree, k)
    names = steps.feature_names(cache, study.data, study.preparation)
    return Figure.of(charts.heatmap_chart(result, cut, study.labels, names, study.data.name))


@step
def convergence(cache: Cache, study: Study, selection: Selection, run: int) -> Figure:
    return Figure.of(charts.convergence_chart(selection, run, study.data.name))


@step
def mean_spectra(
    cache: Cache, study: Study, selection: Selection, run: int, around: int | None
) -> Figure:
    unit, name = _prepared(cache, study).unit, study.data.name
    return Figure.of(charts.spectra_chart(selection, run, study.labels, around, unit, name))


@step
def accuracy(
    cache: Cache, study: Study, design: steps.Design, methods: tuple[str, ...], metric: str
) -> Figure:
    comparison = steps.comparison(cache, study.data, study.preparation, design, methods)
    return Figure.of(charts.accuracy_chart(comparison, metric, study.data.name))


@step
def confusion(cache: Cache, study: Study, design: steps.Design, method: str) -> Figure:
    comparison = steps.comparison(cache, study.data, study.preparation, design, [method])
    return Figure.of(charts.confusion_chart(comparison, method, study.data.name))


def _prepared(cache: Cache, study: Study) -> steps.Prepared:
    return steps.prepared(cache, study.data, study.preparation)
