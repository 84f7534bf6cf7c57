"""A record for each candidate gene name, and the diseases that abstracts name."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from ..tagging import split_sentences
from .corpus import Corpus, place_of
from .ranking import RankSettings

_COLUMNS = [
    "Sentence id", "Token", "Gene", "Class", "Probability", "Entropy weight", "Diseases",
    "Sentence", "PMID", "Title", "Synonyms", "Start", "End",
]  # fmt: skip
_VAGUE = ("cancer", "carcinoma")


def sentence_records(
    corpus: Corpus, abstracts: Iterable[int], settings: RankSettings
) -> pd.DataFrame:
    """Start and End are offsets into the sentence. A name without a gene has no weight."""
    rows = (row for number in abstracts for row in _records(corpus, number, settings))
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"Entropy weight": float})
    return table[~(table["Entropy weight"] < settings.entropy_weight)].reset_index(drop=True)


def top_diseases(corpus: Corpus, abstracts: Iterable[int], k: int) -> pd.DataFrame:
    """By the number of these abstracts that name each. On a tie, the better-ranked abstract's."""
    naming: dict[int, list[str]] = defaultdict(list)
    for number in abstracts:
        named = corpus.disease_names["disease"][place_of(corpus.disease_names, number)]
        for disease in dict.fromkeys(named.tolist()):
            naming[disease].append(corpus.abstracts[number].id)
    telling = [item for item in naming.items() if corpus.diseases[item[0]].name not in _VAGUE]
    best = sorted(telling, key=lambda item: -len(item[1]))[:k]
    return pd.DataFrame(
        [
            (corpus.diseases[d].name, len(ids), corpus.diseases[d].doid, ", ".join(ids[:5]))
            for d, ids in best
        ],
        columns=["Disease", "Abstracts", "Disease Ontology id", "Best abstracts"],
    )


def _records(corpus: Corpus, number: int, settings: RankSettings) -> Iterator[tuple[Any, ...]]:
    names = corpus.names[place_of(corpus.names, number)].tolist()
    if not names:
        return
    abstract = corpus.abstracts[number]
    text = abstract.passage
    sentences = split_sentences(text)
    starts = [start for start, _ in sentences]
    diseases: dict[int, dict[str, None]] = defaultdict(dict)
    for _, start, _, disease in corpus.disease_names[
        place_of(corpus.disease_names, number)
    ].tolist():
        diseases[bisect_right(starts, start)][corpus.diseases[disease].name] = None
    for _, start, end, probability, linked in names:
        place = bisect_right(starts, start)
        first, last = sentences[place - 1]
        gene = corpus.dictionary.genes[linked] if linked >= 0 else None
        yield (
            f"{abstract.id}:{place}",
            text[start:end],
            gene.label if gene else "",
            "positive" if probability >= settings.threshold else "negative",
            round(probability, 3),
            round(corpus.entropy_weights[linked], 3) if gene else None,
            "; ".join(diseases[place]),
            text[first : max(last, end)],
            abstract.pmid or "",
            abstract.title,
            "; ".join(gene.synonyms) if gene else "",
            start - first,
            end - first,
        )
