"""The comparison of finished methods, and its figures."""

from dataclasses import dataclass

import pandas as pd

from ...charts import accuracy as charts
from ...report.exports import Figure
from ...report.tables import accuracy_table
from ...validation import Comparison, Design, FeatureChoice, FoldInput
from ..cache import Cache, step
from . import accuracy


@dataclass(frozen=True, eq=False)
class Trial:
    """Everything that a comparison depends on."""

    cached_by_fingerprint = True

    source: FoldInput
    design: Design
    methods: tuple[str, ...]
    features: FeatureChoice
    positive: str | None = None

    @property
    def fingerprint(self) -> str:
        return repr(vars(self) | {"source": self.source.fingerprint})

    @property
    def name(self) -> str:
        return self.source.data.name


@step
def comparison(cache: Cache, trial: Trial) -> Comparison:
    results = {
        method: accuracy.predictions(cache, trial.source, trial.design, method, trial.features)
        for method in trial.methods
    }
    return Comparison(
        accuracy.fold_plan(cache, trial.source, trial.design), results, trial.positive
    )


@step
def table(cache: Cache, trial: Trial) -> pd.DataFrame:
    return accuracy_table(comparison(cache, trial))


@step
def intervals(cache: Cache, trial: Trial, metric: str) -> Figure:
    return Figure.of(charts.accuracy_chart(comparison(cache, trial), metric, trial.name))


@step
def roc(cache: Cache, trial: Trial) -> Figure:
    return Figure.of(charts.roc_chart(comparison(cache, trial), trial.name))


@step
def confusion(cache: Cache, trial: Trial, method: str) -> Figure:
    return Figure.of(charts.confusion_chart(comparison(cache, trial), method, trial.name))


@step
def feature_curve(cache: Cache, trial: Trial) -> Figure:
    curve = accuracy.feature_curve(cache, trial.source, trial.design, trial.methods)
    return Figure.of(charts.feature_count_chart(curve, trial.name))


@step
def permutation(cache: Cache, trial: Trial, method: str, shuffles: int) -> Figure:
    result = accuracy.permutation(
        cache, trial.source, trial.design, method, shuffles, trial.features
    )
    return Figure.of(charts.permutation_chart(result, method, trial.name))


@step
def side_by_side(cache: Cache, *trials: Trial) -> tuple[pd.DataFrame, Figure, Figure]:
    """A table of several data sets' sizes and accuracies, and a figure of each."""
    rows = pd.concat(
        comparison(cache, trial)
        .summary.reset_index()
        .assign(
            data=trial.name,
            samples=len(comparison(cache, trial).plan.rows),
            features=trial.source.data.values.shape[1],
        )
        for trial in trials
    )
    return rows, Figure.of(charts.sizes_chart(rows)), Figure.of(charts.data_sets_chart(rows))
