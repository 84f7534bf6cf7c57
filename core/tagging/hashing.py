"""Strings and features as numbers, a whole batch at a time.

Saved taggers hold these numbers, so no constant here may change within a format version.
"""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]

_BASE = 0x9E3779B97F4A7C15
_FILTER_BITS = 23


class Substrings:
    """Gives a 64-bit polynomial hash of any stretch of `characters` in constant time."""

    def __init__(self, characters: Array) -> None:
        powers, self._inverses = _powers(len(characters).bit_length())
        self._sums = np.zeros(len(characters) + 1, np.uint64)
        np.cumsum(characters * powers[: len(characters)], out=self._sums[1:])

    def __call__(self, starts: Array, ends: Array) -> Array:
        hashes: Array = (self._sums[ends] - self._sums[starts]) * self._inverses[starts]
        return hashes


class Subsequences:
    """`Substrings` that passes over the characters that are not `kept`."""

    def __init__(self, characters: Array, kept: Array) -> None:
        self._substrings = Substrings(characters[kept])
        self._position = np.zeros(len(kept) + 1, np.int32)
        np.cumsum(kept, out=self._position[1:])

    def __call__(self, starts: Array, ends: Array) -> Array:
        return self._substrings(self._position[starts], self._position[ends])


def combine(name: str, *parts: Array) -> Array:
    """One 64-bit hash for each position of the equally long `parts`."""
    total = np.full(parts[0].shape, _constant(name, -1))
    for index, part in enumerate(parts):
        total += part.astype(np.uint64, copy=False) * _constant(name, index)
    return total


def key(name: str, *parts: Array) -> Array:
    """`combine`, cut to the 32 bits that a saved tagger keeps."""
    return (combine(name, *parts) >> np.uint64(32)).astype(np.uint32)


@dataclass(frozen=True, eq=False)
class Table:
    """Values by key. `keys` ascend, and `values` has one more row, of zeros, for unknown keys."""

    keys: Array
    values: Array

    @staticmethod
    def of(keys: Array, values: Array) -> "Table":
        order = np.argsort(keys)
        unknown = np.zeros((1, *values.shape[1:]), values.dtype)
        return Table(keys[order].astype(np.uint32), np.concatenate([values[order], unknown]))

    def rows(self, keys: Array) -> Array:
        index, may_hold = self._index
        rows = np.full(len(keys), len(self.keys), np.int32)
        likely = np.flatnonzero(may_hold.take(keys >> (32 - _FILTER_BITS)))
        found = index.get_indexer(pd.Index(keys[likely], copy=False))
        rows[likely] = np.where(found < 0, len(self.keys), found)
        return rows

    def __getitem__(self, keys: Array) -> Array:
        return self.values.take(self.rows(keys), axis=0)

    @cached_property
    def _index(self) -> tuple[pd.Index, Array]:
        # Most keys asked for are unknown, and a flat filter turns those away faster.
        may_hold = np.zeros(1 << _FILTER_BITS, bool)
        may_hold[self.keys >> (32 - _FILTER_BITS)] = True
        index = pd.Index(self.keys)
        index.get_indexer(index[:1])  # pandas fills its hash table on first use: not in two threads
        return index, may_hold


@cache
def _constant(name: str, index: int) -> np.uint64:
    digest = blake2b(f"{name}/{index}".encode(), digest_size=8).digest()
    return np.uint64(int.from_bytes(digest, "little") | 1)


@lru_cache(maxsize=4)
def _powers(bits: int) -> tuple[Array, Array]:
    return (
        np.cumprod(np.full(1 << bits, _BASE, np.uint64)),
        np.cumprod(np.full(1 << bits, pow(_BASE, -1, 1 << 64), np.uint64)),
    )
