"""Dictionary matching. A tagger carries its own lexicon, as hashes of the names."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntFlag
from typing import Literal, NamedTuple

import numpy as np

from .hashing import Array, Table, key
from .tokens import Tokens

Matching = Literal["separator-blind", "exact"]

_MOST_WORDS = 10
# Separators may part the first words of a name in a text, although the dictionary has none.
_FREE_WORDS = 3


class Kind(IntFlag):
    SYMBOL = 1
    ALIAS = 2
    PROTEIN = 4
    WELL_KNOWN = 8
    DISEASE = 16
    BEGINNING = 32


class Matches(NamedTuple):
    """Matches with the same number of words: their first and last tokens, and their `Kind`s."""

    first: Array
    last: Array
    kinds: Array


@dataclass(frozen=True, eq=False)
class Lexicon:
    """`names` holds each name's `Kind`s, and `words` the part that a word plays in names."""

    matching: Matching
    names: Table
    words: Table

    @staticmethod
    def of(
        names: Mapping[Kind, Iterable[str]], matching: Matching = "separator-blind"
    ) -> "Lexicon":
        entries = [(name, kind) for kind, group in names.items() for name in set(group)]
        tokens = Tokens([name for name, _ in entries])
        kinds = np.array([kind for _, kind in entries], np.uint8)
        first, last = _matchable(tokens)
        entry = tokens.sentence[first]
        opens, closes = np.diff(entry, prepend=-1) > 0, np.diff(entry, append=len(entries)) > 0
        opening = np.flatnonzero(opens)[np.cumsum(opens) - 1]
        length = np.arange(len(first)) - opening + 1
        kept = (length <= _MOST_WORDS) & (closes | (length >= _FREE_WORDS))
        keys = _keys(tokens, matching, first[opening], last)[kept]
        distinct, row = np.unique(keys, return_inverse=True)
        flags = np.zeros(len(distinct), np.uint8)
        np.bitwise_or.at(flags, row, np.where(closes, kinds[entry], Kind.BEGINNING.value)[kept])

        distinct_words, row = np.unique(_keys(tokens, matching, first, last), return_inverse=True)
        protein = (kinds[entry] & Kind.PROTEIN.value > 0) & ~(opens & closes)
        disease = kinds[entry] & Kind.DISEASE.value > 0
        roles = np.zeros(len(distinct_words), np.uint8)
        for place, where in enumerate((protein, protein & closes, disease, disease & closes)):
            count = np.bincount(row[where], minlength=len(roles))
            roles |= np.digitize(count, (1, 4, 30)).astype(np.uint8) << 2 * place
        words = Table.of(distinct_words[roles > 0], roles[roles > 0])
        return Lexicon(matching, Table.of(distinct, flags), words)

    def matches(self, tokens: Tokens) -> Iterator[Matches]:
        """Every run of whole words that is a name, shortest first."""
        first, last = _matchable(tokens)
        sentence = np.append(tokens.sentence[first], -1)
        alive = np.arange(len(first))
        for extra in range(_MOST_WORDS):
            alive = alive[sentence[alive + extra] == sentence[alive]]
            flags = self.names[_keys(tokens, self.matching, first[alive], last[alive + extra])]
            kinds = flags & (Kind.BEGINNING.value - 1)
            found = np.flatnonzero(kinds)
            yield Matches(first[alive[found]], last[alive[found] + extra], kinds[found])
            if extra + 1 >= _FREE_WORDS:
                alive = alive[flags >= Kind.BEGINNING.value]

    def roles(self, tokens: Tokens, starts: Array, ends: Array) -> Array:
        """How often words occur in, and end, the names of proteins and of diseases."""
        return self.words[key("name", tokens.lower(starts, ends))]


def _matchable(tokens: Tokens) -> tuple[Array, Array]:
    """The first and last tokens of the words that take part in matching."""
    first = tokens.words.first_token
    last = np.append(first[1:], len(tokens)) - 1
    kept = tokens.alphanumeric[first]
    return first[kept], last[kept]


def _keys(tokens: Tokens, matching: Matching, first: Array, last: Array) -> Array:
    hashes = tokens.lower if matching == "exact" else tokens.separator_blind
    return key("name", hashes(tokens.starts[first], tokens.ends[last]))
