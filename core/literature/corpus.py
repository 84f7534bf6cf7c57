"""Abstracts with their gene names, disease names and words, as arrays."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from ..dataset import Floats, Integers
from ..genes import Gene, GeneDictionary
from ..progress import Progress
from ..readers.abstracts import Abstract
from ..tagging import Mention, Tagger
from .diseases import Disease, diseases, with_subtypes
from .linking import Linker
from .species import species_words
from .tokens import Tokeniser, Tokens

Rows = NDArray[np.void]

_BATCH_CHARACTERS = 3_900_000
_SPAN = [("abstract", "i4"), ("start", "i4"), ("end", "i4")]
_NAME = np.dtype([*_SPAN, ("probability", "f4"), ("gene", "i4")])
LINK = np.dtype([*_SPAN, ("probability", "f4"), ("gene", "i4"), ("share", "f4"), ("synonym", "i4")])
_DISEASE = np.dtype([*_SPAN, ("disease", "i4")])
WEAKEST_LINK = 0.01
LIKELY = 0.3
"""The share from which a name is shown as its likeliest gene's."""


class Corpus:
    """`names` has a row for each candidate name, with its likeliest gene or -1, and
    `disease_names` one for each disease name. Both are in the order of the text.
    """

    def __init__(
        self,
        abstracts: Sequence[Abstract],
        dictionary: GeneDictionary,
        tagger: Tagger,
        progress: Progress | None = None,
    ) -> None:
        self.abstracts, self.dictionary = abstracts, dictionary
        self.diseases: list[Disease] = list(diseases().values())
        self._disease_numbers = {disease.doid: n for n, disease in enumerate(self.diseases)}
        self._species: dict[str, Floats] = {}
        self._synonyms: dict[str, int] = defaultdict(count().__next__)
        self._vocabulary: dict[str, int] = defaultdict(count().__next__)

        def report(first: int, size: int, share: float) -> None:
            if progress:
                progress((first + share * size) / max(len(abstracts), 1))

        linker, batches = Linker(dictionary), []
        for first, texts in _batches(abstracts):
            mentions = tagger.tag(texts, partial(report, first, len(texts)))
            batches.append(self._read(first, texts, mentions, linker))

        *rows, counts = zip(*batches, strict=True)
        self.names, links, self.disease_names = map(np.concatenate, rows)
        self._links = links[np.argsort(links["gene"], kind="stable")]
        self._link_starts = np.searchsorted(self._links["gene"], range(len(dictionary.genes) + 1))
        self.synonyms = list(self._synonyms)
        for table in counts:
            table.resize(table.shape[0], len(self._vocabulary))
        self._by_word: Any = vstack(counts).tocsc()
        self.lengths: Integers = self._by_word.sum(axis=1)
        self.title_lengths = np.array([len(abstract.title) for abstract in abstracts], dtype=int)

    def _read(
        self, first: int, texts: list[str], mentions: list[list[Mention]], linker: Linker
    ) -> tuple[Any, ...]:
        """One batch's names, links, disease names and counts of words."""
        tokens = Tokens(texts, linker.tokeniser)
        names, links, found = [], [], []
        linked = linker.link(texts, tokens, mentions)
        for number, (gene_names, disease_names) in enumerate(linked, first):
            for name in gene_names:
                row = number, name.start, name.end, name.probability
                names.append((*row, next((g for g, _, s in name.links if s >= LIKELY), -1)))
                for gene, synonym, share in name.links:
                    if share >= WEAKEST_LINK:
                        links.append((*row, gene, share, self._synonyms[synonym]))
            for start, end, disease in disease_names:
                found.append((number, start, end, self._disease_numbers[disease.doid]))
        words = np.fromiter(map(self._vocabulary.__getitem__, tokens.keys), np.int32)
        cells = np.ones(len(tokens.spelling), np.int32), words[tokens.spelling]
        shape = len(texts), len(self._vocabulary)
        counts = csr_array((*cells, tokens.firsts.astype(np.int32)), shape)
        counts.sum_duplicates()
        return np.array(names, _NAME), np.array(links, LINK), np.array(found, _DISEASE), counts

    def __len__(self) -> int:
        return len(self.abstracts)

    @property
    def nbytes(self) -> int:
        rows = self.names.nbytes + self._links.nbytes + self.disease_names.nbytes
        return int(rows + 8 * self._by_word.nnz + 120 * len(self._vocabulary))

    def links(self, gene: Gene) -> Rows:
        """Every name that may mean a gene, in the order of the text."""
        number = self.dictionary.number_of(gene)
        return self._links[self._link_starts[number] : self._link_starts[number + 1]]

    def occurrences(self, keys: Iterable[str]) -> Floats:
        """How often each abstract has any of some tokens."""
        total, table = np.zeros(len(self)), self._by_word
        for word in {self._vocabulary[key] for key in keys if key in self._vocabulary}:
            cells = slice(*table.indptr[word : word + 2])
            total[table.indices[cells]] += table.data[cells]
        return total

    def is_kind_of(self, disease: Disease) -> NDArray[np.bool_]:
        """For each of `diseases`."""
        kinds = np.zeros(len(self.diseases), dtype=bool)
        kinds[[self._disease_numbers[doid] for doid in with_subtypes(disease)]] = True
        return kinds

    def species_share(self, species: str) -> Floats:
        """For each abstract, how far it seems to be about a species. With no sign, it is."""
        if species not in self._species:
            own, others = map(self.occurrences, map(Tokeniser().keys_of, species_words(species)))
            self._species[species] = (own + 1) / (own + 1 + others)
        return self._species[species]

    def word_weights(self, keys: Sequence[str]) -> Floats:
        """The entropy weights of some of the abstracts' tokens."""
        return entropy_weights(self._by_word[:, [self._vocabulary[key] for key in keys]].T)

    @cached_property
    def entropy_weights(self) -> Floats:
        """For each gene, 1 - the entropy of its names' spread over the abstracts / log of their
        number: 1 for a gene of one abstract, and 0 for one that is equally in all.
        """
        named = self.names[self.names["gene"] >= 0]
        shape = len(self.dictionary.genes), len(self)
        return entropy_weights(
            csr_array((np.ones(len(named)), (named["gene"], named["abstract"])), shape)
        )


def _batches(abstracts: Sequence[Abstract]) -> Iterator[tuple[int, list[str]]]:
    """Passages, with the number of the first. There is always a batch, if only an empty one."""
    first, texts, size = 0, list[str](), 0
    for number, abstract in enumerate(abstracts):
        if size > _BATCH_CHARACTERS:
            yield first, texts
            first, texts, size = number, [], 0
        texts.append(abstract.passage)
        size += len(texts[-1])
    yield first, texts


def entropy_weights(counts: csr_array) -> Floats:
    """For each row of counts over the columns."""
    totals = np.maximum(counts.sum(axis=1), 1)
    terms = csr_array(
        (counts.data * np.log(counts.data), counts.indices, counts.indptr), counts.shape
    )
    entropy = np.log(totals) - terms.sum(axis=1) / totals
    weights: Floats = (1 - entropy / np.log(max(counts.shape[1], 2))).clip(0, 1)
    return weights


def place_of(rows: Rows, abstract: int) -> slice:
    """Where one abstract's rows are, among rows in the order of the text."""
    # NumPy's own search would first copy the column.
    return slice(*(bisect_left(rows["abstract"], number) for number in (abstract, abstract + 1)))
