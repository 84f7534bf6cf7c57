"""Choosing features without looking at the classes."""

import numpy as np
from numpy.typing import NDArray

from ..dataset import Floats, Integers


def varies(values: Floats, axis: int) -> NDArray[np.bool_]:
    """Whether each column (axis 0) or row (axis 1) has two different measured values."""
    return np.asarray(np.fmax.reduce(values, axis) > np.fmin.reduce(values, axis))


def most_variable(values: Floats, count: int) -> Integers:
    """Up to `count` column indices, highest variance first. Constant columns are never chosen."""
    varying = np.flatnonzero(varies(values, axis=0))
    return varying[np.argsort(-values.var(axis=0)[varying], kind="stable")[:count]]
