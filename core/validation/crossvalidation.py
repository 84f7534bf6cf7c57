"""Running classifiers through a plan of folds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import clone

from ..dataset import Dataset, Integers, Progress
from ..errors import InputError
from ..expression import Preprocessor
from .folds import FoldPlan


def cross_validate(
    data: Dataset, plan: FoldPlan, classifiers: Mapping[str, Any], progress: Progress | None = None
) -> dict[str, Integers]:
    """Each classifier's held-out predictions, repeats x samples, as indices of `plan.classes`.

    The preprocessing and every classifier are fitted afresh on each fold's training samples.
    """
    if plan.fingerprint != data.fingerprint:
        raise InputError(f"These folds were planned for other data than {data.name}.")
    predictions = {name: np.empty_like(plan.assignments) for name in classifiers}
    splits = list(plan.splits())
    for done, (repeat, train, test) in enumerate(splits, start=1):
        preprocessor = Preprocessor()
        training = preprocessor.fit_transform(data.values[plan.rows[train]])
        held_out = preprocessor.transform(data.values[plan.rows[test]])
        for name, classifier in classifiers.items():
            fitted = _seeded(classifier, plan.seed, done).fit(training, plan.codes[train])
            predictions[name][repeat, test] = fitted.predict(held_out)
        if progress:
            progress(done / len(splits))
    return predictions


def _seeded(classifier: Any, seed: int, fold: int) -> Any:
    """A fresh copy. With one seed for all folds, one lucky start would colour the whole figure."""
    fresh = clone(classifier)
    if "random_state" in fresh.get_params():
        fresh.set_params(
            random_state=int(np.random.SeedSequence([seed, fold]).generate_state(1)[0])
        )
    return fresh
