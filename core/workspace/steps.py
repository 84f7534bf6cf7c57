"""The analyses as chains of cached steps.

Each step takes only the settings that it needs and calls the steps before it, so a changed
setting reruns nothing that lies before it.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..clustering import ClusterMap, ClusterSettings, linkage
from ..dataset import Dataset, Floats, Integers
from ..errors import InputError
from ..expression import (
    SCALES,
    Preparation,
    Preprocessor,
    Quality,
    assess_quality,
    detect_scale,
    most_variable,
    varies,
)
from ..genes import ProbeIndex, SearchResult
from ..genetic import GeneticSettings, Selection, select_panels
from ..progress import Progress
from ..spectra import clean_spectra, is_raw
from ..validation import (
    Comparison,
    FoldPlan,
    cross_validate,
    find_patients,
    make_method,
    near_duplicate_groups,
    patient_column,
    plan_folds,
)
from .cache import Cache, step


@dataclass(frozen=True, eq=False)
class Prepared:
    """Data preprocessed with all samples in view: for looking at, never for scoring."""

    data: Dataset
    kept: Integers
    """The columns of `normalised` that are in `data`."""
    normalised: Floats
    """Every feature, with its gaps left open."""
    settled: Preparation
    was_raw_spectra: bool
    flattened: int
    """How many features varied as read, and no longer do."""

    @property
    def unit(self) -> str:
        as_cleaned = self.was_raw_spectra and not self.settled.log
        return "relative intensity" if as_cleaned else self.settled.unit


@dataclass(frozen=True)
class Design:
    """The arguments of `plan_folds`."""

    label: str
    group: str | None = None
    folds: int = 10
    repeats: int = 3
    seed: int = 0


@step
def scale_name(cache: Cache, data: Dataset) -> str:
    return "Raw spectra" if is_raw(data) else SCALES[detect_scale(data.values)]


@step
def cleaned(cache: Cache, data: Dataset) -> Dataset:
    return clean_spectra(data)


@step
def probe_index(cache: Cache, data: Dataset) -> ProbeIndex:
    return ProbeIndex(data)


@step
def search(cache: Cache, data: Dataset, keyword: str, measure: str) -> SearchResult:
    return probe_index(cache, data).search(keyword, measure)


def preprocessor(cache: Cache, data: Dataset, preparation: Preparation) -> Preprocessor:
    if not preparation.one_probe_per_gene:
        return Preprocessor(preparation)
    return Preprocessor(preparation, probe_index(cache, cleaned(cache, data)).symbols)


@step
def prepared(cache: Cache, data: Dataset, preparation: Preparation) -> Prepared:
    clean, fitted = cleaned(cache, data), preprocessor(cache, data, preparation)
    values = fitted.fit_transform(clean.values)
    result = clean.replace(values=values, features=clean.features.iloc[fitted.kept_])
    untouched = values.shape == clean.values.shape and not np.isnan(clean.values).any()
    normalised = result.values if untouched else fitted.normalise(clean.values)
    flattened = int(np.sum(varies(clean.values, axis=0) & ~varies(normalised, axis=0)))
    return Prepared(result, fitted.kept_, normalised, fitted.preparation_, is_raw(data), flattened)


@step
def feature_names(cache: Cache, data: Dataset, preparation: Preparation) -> tuple[str, ...]:
    """For each prepared feature, its m/z, or its gene and id."""
    result = prepared(cache, data, preparation)
    if result.data.mz is not None:
        return tuple(f"m/z {value:,.1f}" for value in result.data.mz)
    probes = probe_index(cache, data).probes
    return tuple(probes[column].title for column in result.kept)


@step
def quality(cache: Cache, data: Dataset, preparation: Preparation) -> Quality:
    result = prepared(cache, data, preparation)
    return assess_quality(result.normalised, result.data.values)


@step
def near_duplicates(cache: Cache, data: Dataset) -> Integers:
    return near_duplicate_groups(cleaned(cache, data))


@step
def variable_features(
    cache: Cache, data: Dataset, preparation: Preparation, count: int
) -> Integers:
    """Columns of the prepared data."""
    return most_variable(prepared(cache, data, preparation).data.values, count)


@step
def feature_tree(cache: Cache, data: Dataset, preparation: Preparation, count: int) -> Floats:
    columns = variable_features(cache, data, preparation, count)
    return linkage(prepared(cache, data, preparation).data.values.T[columns], "correlation")


@step
def cluster_map(
    cache: Cache, data: Dataset, preparation: Preparation, settings: ClusterSettings
) -> ClusterMap:
    columns = variable_features(cache, data, preparation, settings.features)
    ready = prepared(cache, data, preparation).data
    values = ready.values[:, columns]
    if len(values) < 3 or len(columns) < 2:
        raise InputError(
            f"{data.name}: clustering needs 3 samples and 2 features that vary, but there are "
            f"{len(values)} and {len(columns)}. On the Upload page, check how the table was read."
        )
    sample_tree = linkage(values, settings.distance, settings.method)
    features = feature_tree(cache, data, preparation, settings.features)
    return ClusterMap(ready.fingerprint, settings, columns, values, sample_tree, features)


@step
def patients(cache: Cache, data: Dataset, group: str | None) -> Integers:
    if patient_column(data, group) is None:
        return near_duplicates(cache, data)
    return find_patients(cleaned(cache, data), group)


@step
def fold_plan(cache: Cache, data: Dataset, design: Design) -> FoldPlan:
    known = patients(cache, data, design.group)
    return plan_folds(cleaned(cache, data), **vars(design), patients=known)


@step
def predictions(
    cache: Cache,
    data: Dataset,
    preparation: Preparation,
    design: Design,
    method: str | GeneticSettings,
    *,
    progress: Progress | None = None,
) -> Integers:
    """One method's held-out predictions. It is given by name, or as settings of the GA."""
    classifier = make_method(method) if isinstance(method, str) else method.classifier()
    plan, unfitted = fold_plan(cache, data, design), preprocessor(cache, data, preparation)
    return cross_validate(cleaned(cache, data), plan, {"": classifier}, unfitted, progress)[""]


def comparison(
    cache: Cache, data: Dataset, preparation: Preparation, design: Design, methods: Iterable[str]
) -> Comparison:
    predicted = {name: predictions(cache, data, preparation, design, name) for name in methods}
    return Comparison(fold_plan(cache, data, design), predicted)


@step
def panels(
    cache: Cache,
    data: Dataset,
    preparation: Preparation,
    label: str,
    settings: GeneticSettings,
    seed: int,
    *,
    progress: Progress | None = None,
) -> Selection:
    return select_panels(prepared(cache, data, preparation).data, label, settings, seed, progress)
