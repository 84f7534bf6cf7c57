"""A trained model, and what it finds in a batch of sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from .corpus import Mention
from .decoding import Found, decode_sequences, decode_tokens
from .features import Block, Features
from .hashing import Array, Table
from .lexicon import Lexicon
from .tokens import Tokens

Method = Literal["structured", "one-vs-rest", "pairwise"]


@dataclass(frozen=True, eq=False)
class Model:
    """`weights` are 8-bit multiples of `unit`. `calibration` ends with its intercept."""

    method: Method
    lexicon: Lexicon
    endings: Table
    weights: Table
    unit: float
    transitions: Array
    calibration: Array

    def mentions(self, sentences: Sequence[str]) -> list[list[Mention]]:
        tokens = Tokens(sentences)
        found = self.find(tokens)
        odds = found.evidence @ self.calibration[:-1] + self.calibration[-1]
        chances = (1 + np.tanh(odds / 2)) / 2
        columns = (tokens.sentence[found.first], *tokens.spans(found.first, found.last), chances)
        mentions: list[list[Mention]] = [[] for _ in sentences]
        for sentence, start, end, chance in zip(*(c.tolist() for c in columns), strict=True):
            mentions[sentence].append(Mention(start, end, chance))
        return mentions

    def find(self, tokens: Tokens) -> Found:
        values = self._scaled_weights
        scores = np.zeros((len(tokens), values.shape[1]), np.float32)
        for block in feature_blocks(self.method, tokens, self.lexicon, self.endings):
            by_unit = indicators(block, self.weights.rows(block.keys), len(values)) @ values
            scores += by_unit.take(block.units, axis=0)
        if self.method == "structured":
            return decode_sequences(tokens, scores, self.transitions)
        return decode_tokens(tokens, scores, self.transitions, self.method == "pairwise")

    @cached_property
    def _scaled_weights(self) -> Array:
        return self.weights.values * np.float32(self.unit)


def feature_blocks(
    method: Method, tokens: Tokens, lexicon: Lexicon, endings: Table
) -> Iterator[Block]:
    features = Features(tokens, lexicon, endings)
    return features.extended() if method == "structured" else features.published()


def indicators(block: Block, columns: Array, width: int) -> csr_array:
    """A block as a matrix of units by features."""
    entries = (np.ones(len(columns), np.float32), columns, block.bounds.astype(np.int32))
    return csr_array(entries, shape=(len(block.bounds) - 1, width))
