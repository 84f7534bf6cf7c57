"""Context similarity: the cosine between a keyword's names and each probe's."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from ..dataset import Floats
from ..text import words


def _pieces(word: str) -> list[str]:
    """The word and its runs of three letters, by which a fragment or a typo still matches."""
    padded = f" {word} "
    return [padded, *(padded[start : start + 3] for start in range(len(word)))]


class ContextSimilarity:
    """TF-IDF vectors of every name of every item. Each item needs at least one name."""

    def __init__(self, names: Sequence[Sequence[str]]) -> None:
        # Each distinct word is cut into pieces once. The spare word keeps the vocabulary non-empty.
        word_counter = CountVectorizer(analyzer=words, dtype=np.float32)
        word_counts = word_counter.fit_transform([*chain.from_iterable(names), "gene"])[:-1]
        self._piece_counter = CountVectorizer(analyzer=_pieces, dtype=np.float32)
        pieces = self._piece_counter.fit_transform(word_counter.get_feature_names_out())
        counts = csr_array(word_counts @ pieces)

        self._starts = np.cumsum([0, *map(len, names)])
        total = self._starts[-1]
        owners = csr_array((np.ones(total, np.float32), np.arange(total), self._starts))
        items_with_piece = (owners @ counts).count_nonzero(axis=0)
        self._rarest = np.log(1 + len(names)) + 1
        self._idf = (self._rarest - np.log(1 + items_with_piece)).astype(np.float32)
        self._names = normalize(csr_array(counts * self._idf))
        self._items = normalize(owners @ self._names)

    def scores(self, keyword: str, synonyms: Sequence[str] = ()) -> Floats:
        """For each item, from 0 to 1, the higher of two cosines: the keyword with the item's
        nearest name, and the keyword and its synonyms together with all the item's names.
        """
        vectors = [self._vector(name) for name in (keyword, *synonyms)]
        nearest_name = np.maximum.reduceat(self._names @ vectors[0][:-1], self._starts[:-1])
        together = self._items @ normalize([np.sum(vectors, axis=0)])[0][:-1]
        scores: Floats = np.maximum(nearest_name, together).round(6).clip(max=1)
        return scores

    def _vector(self, name: str) -> Floats:
        """A unit vector. Its last entry stands for the pieces that no item has."""
        vector = np.zeros(len(self._idf) + 1)
        for piece in chain.from_iterable(map(_pieces, words(name))):
            vector[self._piece_counter.vocabulary_.get(piece, -1)] += 1
        vector[:-1] *= self._idf
        vector[-1] = np.sqrt(vector[-1]) * self._rarest
        return vector / (np.linalg.norm(vector) or 1)
