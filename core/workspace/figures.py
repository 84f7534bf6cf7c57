"""Cached figures: building a chart costs more than the rest of a page's rerun."""

import numpy as np
import pandas as pd

from .. import charts
from ..clustering import ClusterSettings, cut_tree
from ..dataset import Dataset
from ..genetic import Selection
from ..report.exports import Figure
from . import steps
from .cache import Cache, step


def labels_of(data: Dataset, label: str | None) -> "pd.Series[str]":
    """A column of classes, or with no such column, a missing class for every sample."""
    return data.labels(label) if label else pd.Series(index=data.samples.index, dtype="str")


@step
def expression(cache: Cache, data: Dataset, label: str | None, column: int) -> Figure:
    measured = ~np.isnan(data.values[:, column])
    values = np.where(measured, steps.prepared(cache, data).values[:, column], np.nan)
    title, unit = steps.feature_names(cache, data)[column], steps.scale(cache, data).unit
    return Figure.of(
        charts.expression_chart(values, labels_of(data, label), title, unit, data.name)
    )


@step
def heatmap(
    cache: Cache, data: Dataset, label: str | None, settings: ClusterSettings, k: int
) -> Figure:
    result = steps.cluster_map(cache, data, settings)
    cut, names = cut_tree(result.sample_tree, k), steps.feature_names(cache, data)
    return Figure.of(charts.heatmap_chart(result, cut, labels_of(data, label), names, data.name))


@step
def convergence(cache: Cache, data: Dataset, selection: Selection, run: int) -> Figure:
    return Figure.of(charts.convergence_chart(selection, run, data.name))


@step
def mean_spectra(
    cache: Cache, data: Dataset, selection: Selection, run: int, span: tuple[float, float]
) -> Figure:
    labels, unit = data.labels(selection.label), steps.scale(cache, data).unit
    return Figure.of(charts.spectra_chart(selection, run, labels, span, unit, data.name))


@step
def accuracy(
    cache: Cache, data: Dataset, design: steps.Design, methods: tuple[str, ...], metric: str
) -> Figure:
    comparison = steps.comparison(cache, data, design, methods)
    return Figure.of(charts.accuracy_chart(comparison, metric, data.name))


@step
def confusion(cache: Cache, data: Dataset, design: steps.Design, method: str) -> Figure:
    comparison = steps.comparison(cache, data, design, (method,))
    return Figure.of(charts.confusion_chart(comparison, method, data.name))
