"""Entropy weights: how much one threshold on a feature says about the class."""

import numpy as np
from scipy.special import xlogy

from ..dataset import Floats, Integers

BLOCK_CELLS = 30_000  # Small enough for the temporaries to stay in the processor's cache.


def information_gain(values: Floats, codes: Integers) -> Floats:
    """For each column, the information gain in bits of its best single threshold."""
    samples = len(values)
    x_log_x = xlogy(np.arange(samples + 1), np.arange(samples + 1)) / np.log(2)
    totals = np.bincount(codes)
    # Entropy times samples, for a threshold after each sorted sample. The last splits nothing.
    sizes = np.arange(1, samples + 1)
    size_terms = x_log_x[sizes] + x_log_x[samples - sizes]
    class_terms = [x_log_x[: total + 1] + x_log_x[total::-1] for total in totals]
    unsplit = x_log_x[samples] - x_log_x[totals].sum()

    def best_split(columns: Floats) -> Floats:
        sorted_codes = codes[columns.argsort(axis=1)]
        entropy = size_terms - sum(
            terms[(sorted_codes == code).cumsum(axis=1)] for code, terms in enumerate(class_terms)
        )
        between_values = np.diff(np.sort(columns, axis=1), axis=1) > 0
        best: Floats = np.where(between_values, entropy[:, :-1], unsplit).min(1, initial=unsplit)
        return best

    blocks = np.array_split(values.T, values.size // BLOCK_CELLS + 1)
    remaining = np.concatenate([best_split(np.ascontiguousarray(block)) for block in blocks])
    # Rounding keeps equal gains equal, so that ties between features are broken on purpose.
    gains: Floats = ((unsplit - remaining) / samples).round(12).clip(min=0)
    return gains
