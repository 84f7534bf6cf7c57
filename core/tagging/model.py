"""A trained model, and what it finds in a batch of sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from .corpus import Mention
from .decoding import Found, decode_sequences, decode_tokens
from .features import Feature, Features
from .hashing import Array, Table
from .knowledge import Knowledge
from .scores import Scorer
from .tokens import Tokens

Method = Literal["structured", "one-vs-rest", "pairwise"]


@dataclass(frozen=True, eq=False)
class Model:
    """`weights` are 8-bit multiples of `unit`. `calibration` ends with its intercept."""

    method: Method
    knowledge: Knowledge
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
        features = features_of(self.method, tokens, self.knowledge)
        scores = (self._scorer.totals(features, len(tokens)) * self.unit).astype(np.float32)
        if self.method == "structured":
            return decode_sequences(tokens, scores, self.transitions)
        return decode_tokens(tokens, scores, self.transitions, self.method == "pairwise")

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.weights)


def features_of(method: Method, tokens: Tokens, knowledge: Knowledge) -> Iterator[Feature]:
    features = Features(tokens, knowledge)
    return features.extended() if method == "structured" else features.published()
