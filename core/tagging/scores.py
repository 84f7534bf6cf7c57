"""Summing the weights of features, which is most of the work of tagging."""

from collections.abc import Iterable

import numpy as np

from .features import Block, Feature
from .hashing import Array, Table

_ROW = 8


class Scorer:
    """Weights laid out so that one read of 8 bytes nearly always settles a key.

    A key's leading bits choose a slot. It holds up to five weights, a byte that says whether more
    keys share the slot, and the rest of the first one's key. The others are found in the table.
    """

    def __init__(self, weights: Table) -> None:
        self._table, self._labels = weights, weights.values.shape[1]
        self._rows = np.pad(weights.values, ((0, 0), (0, _ROW - self._labels))).view("<i8").ravel()
        bits = max(len(weights.keys).bit_length() + 2, 16)
        self._shift, self._rest = 32 - bits, (1 << 32 - bits) - 1
        slots, first, counts = np.unique(
            weights.keys >> self._shift, return_index=True, return_counts=True
        )
        rest = (weights.keys[first] & self._rest).astype(np.int64)
        self._slots = np.zeros(1 << bits, "<i8")
        self._slots[slots] = self._rows[first] | rest << 48 | (counts > 1).astype(np.int64) << 47

    def totals(self, features: Iterable[Feature], tokens: int) -> Array:
        """Tokens by labels."""
        shared = np.zeros((tokens, _ROW), np.int32)
        own = np.zeros((tokens, _ROW), np.int16)  # faster, and enough for 256 features
        for feature in features:
            if isinstance(feature, Block):
                weights = self._weights(feature.keys)
                by_unit = np.add.reduceat(weights, feature.bounds[:-1], dtype=np.int32)
                shared += by_unit.take(feature.units, axis=0)
            else:
                own += self._weights(feature)
        return (shared + own)[:, : self._labels]

    def _weights(self, keys: Array) -> Array:
        found = self._slots.take(keys >> self._shift)
        missed = found.view("<u2")[3::4] != (keys & self._rest).astype(np.uint16)
        crowded = np.flatnonzero(missed & (found.view(np.int8)[5::8] < 0))
        found *= ~missed
        found[crowded] = self._rows.take(self._table.rows(keys[crowded]))
        return found.view(np.int8).reshape(-1, _ROW)
