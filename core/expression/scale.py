"""Telling from its values what kind of measurement a table holds."""

from typing import Literal

import numpy as np

from ..dataset import Floats

Scale = Literal["linear", "counts", "logged"]
SCALES: dict[Scale, str] = {"linear": "Linear", "counts": "Counts", "logged": "Log or normalised"}

HIGHEST_LOG_VALUE = 100.0
NOISE_FLOOR = 20.0
FEWEST_ON_AN_ARRAY = 1000


def detect_scale(values: Floats) -> Scale:
    """Counts, linear intensities, or values that are logged or normalised already.

    Counts are whole numbers from 0 whose largest is over 30 times their mean. Other values are
    linear if over 1% of them exceed 100, or, in a sparse table such as TPM, if they start at 0
    and 0.1% do.
    """
    present = values[~np.isnan(values)] if np.isnan(values).any() else values.ravel()
    high = np.count_nonzero(present > HIGHEST_LOG_VALUE)
    if high == 0:
        return "logged"
    from_zero = present.min() == 0
    if from_zero and present.max() > 30 * present.mean() and (present == np.rint(present)).all():
        return "counts"
    return "linear" if high > (0.001 if from_zero else 0.01) * present.size else "logged"


def noise_floor(linear: Floats) -> float:
    """20 for intensities that reach down into the noise: over 2% are at most 1. Otherwise 1.

    It is 1 too where most positive values lie below 20, as in TPM: 20 would erase the signal.
    In a panel of concentrations a small value is as real as a large one, so none is raised.
    """
    lowest = np.fmin.reduce(linear, axis=None)
    is_panel = linear.shape[1] < FEWEST_ON_AN_ARRAY and lowest >= 0 and lowest != 1
    if is_panel and (linear % 1 > 0).any():
        return float(linear.min(where=linear > 0, initial=1))
    reaches_noise = np.count_nonzero(linear <= 1) > 0.02 * np.count_nonzero(~np.isnan(linear))
    mostly_above = 3 * np.count_nonzero(linear > NOISE_FLOOR) > np.count_nonzero(linear > 0)
    return NOISE_FLOOR if reaches_noise and mostly_above else 1.0
