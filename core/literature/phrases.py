"""Finding known phrases among tokens, whatever stands between their parts."""

import re
from collections.abc import Iterator
from itertools import accumulate, repeat
from operator import add

import numpy as np
import pandas as pd

from ..genes.ordinary import ORDINARY_WORDS
from .tokens import Tokens

_LONGEST_SYMBOL = 10
_UNKNOWN, _BEGUN, _WHOLE = range(3)
_GAP_IN_SYMBOL = re.compile(r"(?:['\u2019]s?|\+?\))?[-\s_/\u2010-\u2015(]? ?(?<! \()|(?<=\d)\.")
_GAP_IN_NAME = re.compile(r"[-,\s/()+'\u2019s\u2010-\u2015]{1,4}")
_LITTLE_WORD = re.compile("a|an|and|as|at|be|by|for|in|is|it|no|of|on|or|the|to|up|was")


class Phrasebook:
    """Phrases by their joined keys."""

    def __init__(self) -> None:
        self._beginnings: dict[str, int] = {}  # Unlike a set, it costs the collector nothing.

    def learn(self, keys: list[str]) -> str:
        """A symbol may be written with a break anywhere: NFkB, NF-kB, NF-k-B."""
        phrase = "".join(keys)
        if self._beginnings.get(phrase) != _WHOLE or len(phrase) > _LONGEST_SYMBOL:
            for beginning in accumulate(phrase if len(phrase) <= _LONGEST_SYMBOL else keys):
                self._beginnings.setdefault(beginning, _BEGUN)
            self._beginnings[phrase] = _WHOLE
        return phrase

    def find(self, tokens: Tokens) -> Iterator[tuple[int, int, str]]:
        """Where phrases start and end in `tokens.text`, the leftmost and longest first."""
        runs = sorted(self._runs(tokens))
        openings = {first for first, _, _ in runs}
        text, starts, ends = tokens.text, tokens.starts.data, tokens.ends.data
        free = 0
        for first, length, phrase in runs:
            last = first - length
            if first < free or (first > free and starts[first] == ends[first - 1]):
                continue
            end = ends[last]
            # Two names may be glued together, as in p21WAF1. Else this is a piece of a word.
            if text[end].isalnum() and not (
                text[end - 1].isdigit() and last + 1 in openings and ends[last + 1] > end + 2
            ):
                continue
            bounds = ((starts[n], ends[n], starts[n + 1]) for n in range(first, last))
            if first == last or all(_holds(text, *gap, end, phrase) for gap in bounds):
                yield starts[first], end, phrase
                free = last + 1

    def _runs(self, tokens: Tokens) -> Iterator[tuple[int, int, str]]:
        """(first token, first - last token, phrase). All runs grow by a token at a time, and
        each distinct run is looked up once.
        """
        firsts, runs, joined = np.arange(len(tokens.spelling)), tokens.spelling, tokens.keys
        is_worded = np.array([word not in ORDINARY_WORDS for word in tokens.spellings], bool)
        extra = 0
        while len(firsts):
            states = np.fromiter(map(self._beginnings.get, joined, repeat(_UNKNOWN)), np.int8)
            is_phrase = states == _WHOLE
            found = (is_phrase if extra else is_phrase & is_worded)[runs]
            for first, run in zip(firsts[found].tolist(), runs[found].tolist(), strict=True):
                yield first, -extra, joined[run]
            extra += 1
            goes_on = (states != _UNKNOWN)[runs]
            goes_on &= firsts + extra < len(tokens.spelling)
            firsts = firsts[goes_on]
            pairs = runs[goes_on] * len(tokens.keys) + tokens.spelling[firsts + extra]
            runs, distinct = pd.factorize(pairs)
            before, after = np.divmod(distinct, len(tokens.keys))
            heads = map(joined.__getitem__, before.tolist())
            joined = list(map(add, heads, map(tokens.keys.__getitem__, after.tolist())))


def _holds(text: str, before: int, start: int, end: int, phrase_end: int, phrase: str) -> bool:
    """Whether a gap can lie inside a name. Words may merely add up to a symbol, as in "of D1"."""
    if start == end:
        return True
    if len(phrase) > _LONGEST_SYMBOL:
        return bool(_GAP_IN_NAME.fullmatch(text, start, end))
    return bool(_GAP_IN_SYMBOL.fullmatch(text, start, end)) and not (
        text[end - 1].isspace()
        and any(map(_LITTLE_WORD.fullmatch, (text[before:start].lower(), text[end:phrase_end])))
    )
