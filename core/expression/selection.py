"""Choosing features without looking at the classes."""

import numpy as np

from ..dataset import Floats, Integers


def most_variable(values: Floats, count: int) -> Integers:
    """Up to `count` column indices, highest variance first. Constant columns are never chosen."""
    varying = np.flatnonzero(np.ptp(values, axis=0) > 0)
    return varying[np.argsort(-values.var(axis=0)[varying], kind="stable")[:count]]
