"""Accuracy and its uncertainty."""

import numpy as np
from scipy.special import betaincinv

from ..dataset import Integers
from .folds import FoldPlan


def exact_interval(share: float, count: float) -> tuple[float, float]:
    """The 95% Clopper-Pearson interval of a share of `count` independent cases."""
    right, wrong = share * count, (1 - share) * count
    low = betaincinv(right, wrong + 1, 0.025) if right > 0 else 0.0
    high = betaincinv(right + 1, wrong, 0.975) if wrong > 0 else 1.0
    return float(low), float(high)


def score(plan: FoldPlan, predicted: Integers) -> dict[str, float]:
    """Plain and balanced accuracy, averaged over repeats, with intervals that count patients."""
    correct = (predicted == plan.codes).mean(axis=0)
    # Balanced accuracy is accuracy with each class's samples sharing one unit of weight.
    weightings = {
        "accuracy": np.ones(len(correct)),
        "balanced_accuracy": 1 / np.bincount(plan.codes)[plan.codes],
    }
    scores = {}
    for name, weights in weightings.items():
        share = scores[name] = float(np.average(correct, weights=weights))
        by_patient = np.bincount(plan.patients, weights)
        effective_patients = by_patient.sum() ** 2 / (by_patient**2).sum()
        scores[f"{name}_low"], scores[f"{name}_high"] = exact_interval(share, effective_patients)
    return scores
