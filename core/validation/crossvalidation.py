"""Running classifiers through a plan of folds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import clone

from ..dataset import Integers
from ..errors import InputError
from ..progress import Progress, portion
from .features import FoldInput
from .folds import FoldPlan


def cross_validate(
    source: FoldInput,
    plan: FoldPlan,
    classifiers: Mapping[str, Any],
    progress: Progress | None = None,
) -> dict[str, Integers]:
    """Each classifier's held-out predictions, repeats x samples, as indices of `plan.classes`.

    The preprocessing and every classifier are fitted afresh on each fold's training samples.
    """
    data = source.data
    if plan.fingerprint != data.fingerprint:
        raise InputError(f"These folds were planned for other data than {data.name}.")
    predictions = {name: np.empty_like(plan.assignments) for name in classifiers}
    splits = list(plan.splits())
    for number, (repeat, train, test) in enumerate(splits):
        training, held_out = source.learn(plan.rows[train], plan.rows[test])
        # With one seed for all folds, one lucky start would colour the whole figure.
        seed = int(np.random.SeedSequence([plan.seed, number]).generate_state(1)[0])
        report = portion(progress, number, len(splits))
        for place, (name, classifier) in enumerate(classifiers.items()):
            own_report = portion(report, place, len(classifiers))
            fresh = _copy_with(classifier, random_state=seed, progress=own_report)
            predictions[name][repeat, test] = fresh.fit(training, plan.codes[train]).predict(
                held_out
            )
        report(1)
    return predictions


def _copy_with(classifier: Any, **settings: object) -> Any:
    """An unfitted copy, with those of the settings that it has."""
    known = classifier.get_params()
    return clone(classifier).set_params(**{k: v for k, v in settings.items() if k in known})
