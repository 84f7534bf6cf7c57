"""Selection, crossover and mutation, on whole populations: one panel of feature indices a row."""

import numpy as np
from numpy.random import Generator

from ..dataset import Floats, Integers


def rank_expectations(size: int) -> Floats:
    """The share of parenthood for each rank, best first. It falls as 1 / sqrt(rank)."""
    expectations = np.arange(1, size + 1) ** -0.5
    shares: Floats = expectations / expectations.sum()
    return shares


def universal_sample(shares: Floats, count: int, rng: Generator) -> Integers:
    """Stochastic universal sampling: evenly spaced pointers on the wheel, in random order."""
    pointers = (rng.random() + np.arange(count)) / count
    return rng.permutation(np.searchsorted(shares.cumsum()[:-1], pointers, side="right"))


def uniform_crossover(mothers: Integers, fathers: Integers, rng: Generator) -> Integers:
    return np.where(rng.random(mothers.shape) < 0.5, mothers, fathers)


def gaussian_mutation(parents: Integers, deviation: float, total: int, rng: Generator) -> Integers:
    """Moves every index. One that leaves the range wraps round, so the ends are not favoured."""
    moves: Integers = np.rint(rng.normal(0, deviation, parents.shape)).astype(int)
    return (parents + moves) % total


def make_distinct(panels: Integers, total: int, rng: Generator) -> Integers:
    """Replaces, in place, each index that a panel holds twice by a random one that it lacks."""
    rows, size = np.arange(len(panels)), panels.shape[1]
    while len(rows):
        # One sort of keys orders the indices, and tells where each came from.
        indices, places = np.divmod(np.sort(panels[rows] * size + np.arange(size)), size)
        among, rank = np.nonzero(indices[:, 1:] == indices[:, :-1])
        panels[rows[among], places[among, rank + 1]] = rng.integers(total, size=len(among))
        rows = rows[np.unique(among)]
    return panels
