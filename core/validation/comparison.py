"""Several classifiers on the same folds."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd
from sklearn.metrics import confusion_matrix

from ..dataset import Dataset, Integers
from ..expression import Preparation
from ..progress import Progress
from .crossvalidation import cross_validate
from .features import FoldInput
from .folds import FoldPlan, plan_folds
from .methods import DEFAULT_METHODS, make_method
from .metrics import score


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each method's held-out predictions, and the plan of folds that they came from."""

    plan: FoldPlan
    predictions: dict[str, Integers]

    @property
    def summary(self) -> pd.DataFrame:
        """By method: `accuracy` and `balanced_accuracy`, each with a 95% `_low` and `_high`."""
        scores = {name: score(self.plan, predicted) for name, predicted in self.predictions.items()}
        return pd.DataFrame.from_dict(scores, orient="index").rename_axis("method")

    def confusion(self, method: str) -> pd.DataFrame:
        """Samples by true class (rows) and predicted class, averaged over repeats."""
        repeats = self.predictions[method]
        counts = sum(confusion_matrix(self.plan.codes, predicted) for predicted in repeats)
        classes = pd.Index(self.plan.classes)
        return pd.DataFrame(
            counts / len(repeats), classes.rename("true"), classes.rename("predicted")
        )


def compare(
    data: Dataset,
    label: str,
    *,
    methods: Iterable[str] | None = None,
    group: str | None = None,
    folds: int = 10,
    repeats: int = 3,
    seed: int = 0,
    preparation: Preparation | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Cross-validates `methods` on the same stratified folds, which keep each patient whole.

    `label` and `group` name columns of `data.samples`. See `find_patients` for who counts as a
    patient without `group`. Raw spectra are cleaned first.
    """
    classifiers = {name: make_method(name) for name in methods or DEFAULT_METHODS}
    source = FoldInput.of(data, preparation)
    plan = plan_folds(source.data, label, group, folds, repeats, seed)
    return Comparison(plan, cross_validate(source, plan, classifiers, progress))
