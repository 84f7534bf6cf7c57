"""The analyses as chains of cached steps.

Each step takes only the settings that it needs and calls the steps before it, so a changed
setting reruns nothing that lies before it.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from ..clustering import ClusterMap, ClusterSettings, linkage
from ..dataset import Dataset, Floats, Integers
from ..errors import InputError
from ..expression import Preprocessor, detect_scale, most_variable
from ..genes import ProbeIndex, SearchResult
from ..genetic import GeneticSettings, Selection, select_panels
from ..progress import Progress
from ..spectra import CLEANED, clean_spectra, is_raw
from ..validation import Comparison, FoldPlan, cross_validate, make_method, plan_folds
from .cache import Cache, step


@dataclass(frozen=True)
class ScaleSummary:
    name: str
    unit: str
    explanation: str


@dataclass(frozen=True)
class Design:
    """The arguments of `plan_folds`."""

    label: str
    group: str | None = None
    folds: int = 10
    repeats: int = 3
    seed: int = 0


@step
def scale(cache: Cache, data: Dataset) -> ScaleSummary:
    if is_raw(data):
        return ScaleSummary("Raw spectra", "relative intensity", CLEANED)
    found = detect_scale(data.values)
    return ScaleSummary(
        "Linear" if found.linear else "Log or normalised", found.unit, found.explanation
    )


@step
def cleaned(cache: Cache, data: Dataset) -> Dataset:
    return clean_spectra(data)


@step
def prepared(cache: Cache, data: Dataset) -> Dataset:
    """Preprocessed with all samples in view: for looking at, never for scoring."""
    clean = cleaned(cache, data)
    return clean.replace(values=Preprocessor().fit_transform(clean.values))


@step
def probe_index(cache: Cache, data: Dataset) -> ProbeIndex:
    return ProbeIndex(data)


@step
def search(cache: Cache, data: Dataset, keyword: str, measure: str) -> SearchResult:
    return probe_index(cache, data).search(keyword, measure)


@step
def feature_names(cache: Cache, data: Dataset) -> tuple[str, ...]:
    """For each prepared feature, its m/z, or its gene and id."""
    mz = prepared(cache, data).mz
    if mz is not None:
        return tuple(f"m/z {value:,.1f}" for value in mz)
    return tuple(probe.title for probe in probe_index(cache, data).probes)


@step
def variable_features(cache: Cache, data: Dataset, count: int) -> tuple[Integers, Floats]:
    values = prepared(cache, data).values
    columns = most_variable(values, count)
    if len(values) < 3 or len(columns) < 2:
        raise InputError(
            f"{data.name}: clustering needs 3 samples and 2 features that vary, but there are "
            f"{len(values)} and {len(columns)}. On the Upload page, check which way the table lies."
        )
    return columns, values[:, columns]


@step
def feature_tree(cache: Cache, data: Dataset, count: int) -> Floats:
    return linkage(variable_features(cache, data, count)[1].T, "correlation")


@step
def cluster_map(cache: Cache, data: Dataset, settings: ClusterSettings) -> ClusterMap:
    columns, values = variable_features(cache, data, settings.features)
    sample_tree = linkage(values, settings.distance, settings.method)
    features = feature_tree(cache, data, settings.features)
    return ClusterMap(data.fingerprint, settings, columns, values, sample_tree, features)


@step
def fold_plan(cache: Cache, data: Dataset, design: Design) -> FoldPlan:
    return plan_folds(cleaned(cache, data), **vars(design))


@step
def predictions(
    cache: Cache,
    data: Dataset,
    design: Design,
    method: str | GeneticSettings,
    *,
    progress: Progress | None = None,
) -> Integers:
    """One method's held-out predictions. It is given by name, or as settings of the GA."""
    classifier = make_method(method) if isinstance(method, str) else method.classifier()
    plan = fold_plan(cache, data, design)
    return cross_validate(cleaned(cache, data), plan, {"": classifier}, progress)[""]


def comparison(cache: Cache, data: Dataset, design: Design, methods: Iterable[str]) -> Comparison:
    predicted = {method: predictions(cache, data, design, method) for method in methods}
    return Comparison(fold_plan(cache, data, design), predicted)


@step
def panels(
    cache: Cache,
    data: Dataset,
    label: str,
    settings: GeneticSettings,
    seed: int,
    *,
    progress: Progress | None = None,
) -> Selection:
    return select_panels(prepared(cache, data), label, settings, seed, progress)
