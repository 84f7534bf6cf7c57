"""Clustering. The steps take prepared data."""

from ...charts.heatmap import heatmap_chart
from ...clustering import ClusterMap, ClusterSettings, cut_tree, linkage
from ...dataset import Dataset, Floats, Integers
from ...errors import InputError
from ...expression import (
    most_variable,
)
from ...report.exports import Figure
from ..cache import Cache, step
from ..study import Study
from .data import feature_names, prepared


@step
def variable_features(cache: Cache, data: Dataset, count: int) -> Integers:
    """Columns of the prepared data."""
    return most_variable(data.values, count)


@step
def feature_tree(cache: Cache, data: Dataset, count: int) -> Floats:
    columns = variable_features(cache, data, count)
    return linkage(data.values.T[columns], "correlation")


@step
def cluster_map(cache: Cache, data: Dataset, settings: ClusterSettings) -> ClusterMap:
    columns = variable_features(cache, data, settings.features)
    values = data.values[:, columns]
    if len(values) < 3 or len(columns) < 2:
        raise InputError(
            f"{data.name}: clustering needs 3 samples and 2 features that vary, but there are "
            f"{len(values)} and {len(columns)}. On the Upload page, check how the table was read."
        )
    sample_tree = linkage(values, settings.distance, settings.method)
    features = feature_tree(cache, data, settings.features)
    return ClusterMap(data.fingerprint, settings, columns, values, sample_tree, features)


@step
def heatmap(cache: Cache, study: Study, settings: ClusterSettings, k: int) -> Figure:
    result = cluster_map(cache, prepared(cache, study).data, settings)
    cut = cut_tree(result.sample_tree, k)
    names = feature_names(cache, study)
    return Figure.of(heatmap_chart(result, cut, study.labels, names, study.data.name))
