"""A coarse part of speech, learnt from the endings of words."""

from collections.abc import Iterable

import numpy as np

from .hashing import Array, Table, key
from .tokens import Tokens

# Beginnings of Penn Treebank tags. A word's class is one more than the first that fits.
_CLASSES = ("NN", "JJ", "VBG", "VBN", "VBD", "VB", "MD", "RB", "IN", "TO", "DT", "CC", "PRP", "W")
NOMINAL_CLASSES = 3
_LONGEST_ENDING = 5
_FEWEST_WORDS = 3


def learn_endings(tagged_words: Iterable[tuple[str, str]]) -> Table:
    """The commonest class of each ending, from words and their Penn Treebank tags."""
    known = [
        (word, next(n for n, start in enumerate(_CLASSES, 1) if tag.startswith(start)))
        for word, tag in tagged_words
        if word.isascii() and word.isalpha() and word.islower() and tag.startswith(_CLASSES)
    ]
    tokens = Tokens([word for word, _ in known])
    classes = np.array([number for _, number in known], np.intp)
    keys = _ending_keys(tokens, tokens.starts[tokens.first], tokens.ends[tokens.first])
    distinct, row = np.unique(np.concatenate(keys), return_inverse=True)
    counts = np.zeros((len(distinct), len(_CLASSES) + 1), np.int32)
    np.add.at(counts, (row, np.tile(classes, len(keys))), 1)
    common = counts.sum(axis=1) >= _FEWEST_WORDS
    return Table.of(distinct[common], counts[common].argmax(axis=1).astype(np.uint8))


def parts_of_speech(endings: Table, tokens: Tokens, starts: Array, ends: Array) -> Array:
    """The class of each word's longest known ending, or 0."""
    classes = np.zeros(len(starts), np.uint8)
    for keys in _ending_keys(tokens, starts, ends):
        found = endings[keys]
        classes = np.where(found > 0, found, classes)
    return classes


def _ending_keys(tokens: Tokens, starts: Array, ends: Array) -> list[Array]:
    return [
        key("ending", tokens.lower(np.maximum(starts, ends - size), ends), ends - starts < size)
        for size in range(1, _LONGEST_ENDING + 1)
    ]
