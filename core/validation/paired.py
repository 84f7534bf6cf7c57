"""Whether one method is more accurate than another on the same folds."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtr
from scipy.stats import binom

from ..dataset import Floats
from .crossvalidation import HeldOut
from .folds import FoldPlan

LEVEL = 0.05


def paired_tests(plan: FoldPlan, results: Mapping[str, HeldOut]) -> pd.DataFrame:
    """The first method against each other: `difference` in accuracy, `p_value` and `is_clear`.

    The p-values are Holm-adjusted for the number of comparisons.
    """
    first, *others = results
    correct = {name: 1.0 * (r.predicted == plan.codes[plan.tested]) for name, r in results.items()}
    gains = [correct[first] - correct[other] for other in others]
    raw = np.array([max(corrected_t_test(plan, gain), sign_test(plan, gain)) for gain in gains])
    order = np.argsort(raw)
    adjusted = np.empty(len(raw))
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1)).clip(max=1)
    return pd.DataFrame(
        {
            "difference": [g.mean() for g in gains],
            "p_value": adjusted,
            "is_clear": adjusted < LEVEL,
        },
        pd.Index(others, name="method"),
    )


def corrected_t_test(plan: FoldPlan, gain: Floats) -> float:
    """Nadeau and Bengio's test, which allows for folds sharing their training samples.

    It gives 0 where it has nothing to say: for one split, or folds that all differ alike.
    """
    splits = list(plan.splits())
    if len(splits) < 2:
        return 0.0
    by_fold = np.array([gain[repeat, test].mean() for repeat, _, test in splits])
    overlap = np.mean([len(test) / len(train) for _, train, test in splits])
    error = np.sqrt((1 / len(splits) + overlap) * by_fold.var(ddof=1))
    return float(2 * stdtr(len(splits) - 1, -abs(by_fold.mean()) / error)) if error > 0 else 0.0


def sign_test(plan: FoldPlan, gain: Floats) -> float:
    """The exact test of the patients on whom each does better. On one split, McNemar's."""
    by_patient = np.bincount(plan.patients[plan.tested], gain.sum(axis=0))
    better, worse = int((by_patient > 0).sum()), int((by_patient < 0).sum())
    return min(1.0, 2 * float(binom.cdf(min(better, worse), better + worse, 0.5)))
