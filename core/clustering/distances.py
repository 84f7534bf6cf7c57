"""Distances between the rows of a matrix."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import pdist, squareform

from ..dataset import Floats
from ..errors import InputError


def unit_rows(values: Floats) -> Floats:
    """Rows scaled to length 1, so that their dot products are cosines. A zero row stays zero."""
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    unit: Floats = values / np.where(lengths > 0, lengths, 1)
    return unit


def _ranks(values: Floats) -> Floats:
    """Each row's ranks from 1, ties averaged. SciPy's stable sort takes four times as long."""
    ranks = np.empty(values.shape)
    for row, ranked in zip(values, ranks, strict=True):
        _, level, ties = np.unique(row, return_inverse=True, return_counts=True)
        ranked[:] = (ties.cumsum() - (ties - 1) / 2)[level]
    return ranks


def _cosine(values: Floats) -> Floats:
    unit = unit_rows(values)
    distances: Floats = np.clip(1 - unit @ unit.T, 0, 2)
    np.fill_diagonal(distances, 0)
    return distances


def _correlation(values: Floats) -> Floats:
    # Shifting first makes a constant row exactly zero, and so uncorrelated with every other.
    shifted = values - values[:, :1]
    return _cosine(shifted - shifted.mean(axis=1, keepdims=True))


def _context_rank(values: Floats) -> Floats:
    """1 - the cosine of two items' contexts: their nearer neighbours, weighted by rank."""
    distances = _correlation(values)
    if len(values) < 4:  # The nearer half is then the item alone, which says nothing.
        return distances / 2
    # Rounding gives copies of a row the same rank, whatever order the sums were taken in.
    ranks = _ranks(distances.round(12))
    return _cosine(np.maximum((len(values) + 1) / 2 - ranks, 0))


DISTANCES: dict[str, Callable[[Floats], Floats]] = {
    "context-rank": _context_rank,
    "published": lambda values: _correlation(values) / 2,
    "correlation": _correlation,
    "spearman": lambda values: _correlation(_ranks(values)),
    "cosine": _cosine,
    "euclidean": lambda values: squareform(pdist(values)).astype(float),
}


def pairwise_distances(values: Floats, distance: str) -> Floats:
    """The square matrix of one of `DISTANCES` between all rows."""
    if distance not in DISTANCES:
        raise InputError(f"There is no distance '{distance}'. Use one of: {', '.join(DISTANCES)}.")
    return DISTANCES[distance](values)
