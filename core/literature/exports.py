"""Abstracts as RIS, and tagged ones as BIO or PubTator."""

from collections.abc import Iterable, Iterator

from ..readers.abstracts import Abstract
from ..tagging import Mention, to_bio, to_pubtator
from .corpus import Corpus, place_of
from .examples import EXAMPLE_LABEL, is_example


def to_ris(abstracts: Iterable[Abstract]) -> str:
    return "".join(
        "".join(
            f"{tag}  - {' '.join(value.split())}\r\n" for tag, value in _fields(abstract) if value
        )
        + "ER  - \r\n\r\n"
        for abstract in abstracts
    )


def corpus_bio(corpus: Corpus, threshold: float) -> str:
    """The positive records, in the form that the tagger trains on."""
    mentions = [list(_positives(corpus, number, threshold)) for number in range(len(corpus))]
    return to_bio([abstract.passage for abstract in corpus.abstracts], mentions)


def corpus_pubtator(corpus: Corpus, threshold: float) -> str:
    """The positive records with their NCBI gene ids."""
    abstracts, mentions, ids = corpus.abstracts, [], []
    for number, abstract in enumerate(abstracts):
        positives = _positives(corpus, number, threshold)
        # A passage has two characters after the title, and PubTator one.
        shifts = [start > len(abstract.title) for start, _, _ in positives]
        mentions.append(
            [
                Mention(m.start - by, m.end - by, m.probability)
                for m, by in zip(positives, shifts, strict=True)
            ]
        )
        ids.append(list(positives.values()))
    return to_pubtator(
        [f"{abstract.title} {abstract.text}" for abstract in abstracts],
        mentions,
        [abstract.id for abstract in abstracts],
        title_lengths=[len(abstract.title) for abstract in abstracts],
        identifiers=ids,
    )


def _positives(corpus: Corpus, number: int, threshold: float) -> dict[Mention, str]:
    return {
        Mention(start, end, probability): corpus.dictionary.genes[gene].entrez_id
        if gene >= 0
        else ""
        for _, start, end, probability, gene in corpus.names[
            place_of(corpus.names, number)
        ].tolist()
        if probability >= threshold
    }


def _fields(abstract: Abstract) -> Iterator[tuple[str, str]]:
    yield "TY", "GEN" if is_example(abstract) else "JOUR"
    yield "TI", abstract.title
    yield from (("AU", author) for author in abstract.authors)
    yield from (("T2", abstract.journal), ("PY", abstract.year), ("DO", abstract.doi))
    yield "AB", abstract.text
    if abstract.pmid and abstract.url:
        yield from (("AN", abstract.pmid), ("DB", "PubMed"), ("UR", abstract.url))
    if abstract.retracted:
        yield "N1", "Retracted publication"
    if is_example(abstract):
        yield "N1", EXAMPLE_LABEL
