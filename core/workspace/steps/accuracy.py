"""Cross-validation."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...charts.accuracy import accuracy_chart, confusion_chart
from ...dataset import Integers
from ...genetic import GeneticSettings
from ...progress import Progress
from ...report.exports import Figure
from ...validation import (
    Comparison,
    FoldInput,
    FoldPlan,
    cross_validate,
    make_method,
    plan_folds,
)
from ..cache import Cache, step
from ..study import Study
from .data import for_folds, patients


@dataclass(frozen=True)
class Design:
    """The arguments of `plan_folds`."""

    label: str
    group: str | None = None
    folds: int = 10
    repeats: int = 3
    seed: int = 0


@step
def fold_plan(cache: Cache, source: FoldInput, design: Design) -> FoldPlan:
    known = patients(cache, source.data, design.group)
    return plan_folds(source.data, **vars(design), patients=known)


@step
def predictions(
    cache: Cache,
    source: FoldInput,
    design: Design,
    method: str | GeneticSettings,
    *,
    progress: Progress | None = None,
) -> Integers:
    """One method's held-out predictions. It is given by name, or as settings of the GA."""
    classifier = make_method(method) if isinstance(method, str) else method.classifier()
    return cross_validate(source, fold_plan(cache, source, design), {"": classifier}, progress)[""]


def comparison(
    cache: Cache, source: FoldInput, design: Design, methods: Iterable[str]
) -> Comparison:
    predicted = {name: predictions(cache, source, design, name) for name in methods}
    return Comparison(fold_plan(cache, source, design), predicted)


@step
def accuracy(
    cache: Cache, study: Study, design: Design, methods: tuple[str, ...], metric: str
) -> Figure:
    result = comparison(cache, for_folds(cache, study), design, methods)
    return Figure.of(accuracy_chart(result, metric, study.data.name))


@step
def confusion(cache: Cache, study: Study, design: Design, method: str) -> Figure:
    result = comparison(cache, for_folds(cache, study), design, [method])
    return Figure.of(confusion_chart(result, method, study.data.name))
