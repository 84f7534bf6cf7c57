"""Reading what the user typed as genes, and words that narrow the search."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ..errors import InputError
from ..genes import Gene, GeneDictionary, NameKind
from ..genes.ordinary import ORDINARY_WORDS
from .diseases import ABBREVIATIONS, Disease
from .lexicon import Lexicon
from .tokens import Tokeniser

MOST_WORDS = 10_000
_LONGEST_NAME = 12
_QUOTED = re.compile('["\u201c\u201d]([^"\u201c\u201d]*)["\u201c\u201d]')
_LIST_SEPARATOR = re.compile(r"[;|\n\t]|,(?!\d)")
_EMPTY_WORDS = ENGLISH_STOP_WORDS | {"gene", "genes", "protein", "proteins"}


@dataclass(frozen=True)
class Query:
    """An abstract must name one of `genes`, if there are any, and all `diseases` and `words`.

    `without` holds synonyms that are not to count. `meanings` has each typed gene name's
    candidates, best first. `unknown` are the items of a list of genes that name none.
    """

    genes: tuple[Gene, ...] = ()
    diseases: tuple[Disease, ...] = ()
    words: tuple[str, ...] = ()
    without: frozenset[str] = frozenset()
    meanings: dict[str, dict[Gene, NameKind]] = field(default_factory=dict, compare=False)
    unknown: tuple[str, ...] = ()

    @property
    def narrowing(self) -> list[str]:
        return [*(disease.name for disease in self.diseases), *self.words]


def read_query(text: str, dictionary: GeneDictionary) -> Query:
    """The longest phrases that name a gene or a disease. Words in quotes name neither."""
    if not 0 < len(text.split()) <= MOST_WORDS or len(text) > 50 * MOST_WORDS:
        raise InputError(f"Search for 1 to {MOST_WORDS:,} genes or words.")
    reader = _Reader(dictionary, is_lower_case=text.islower())
    whole = reader.meaning(text.strip(), stands_alone=True)
    if isinstance(whole, dict):
        return Query((next(iter(whole)),), meanings={text.strip(): whole})
    meanings, diseases, words = {}, [], []
    for item in _LIST_SEPARATOR.split(_QUOTED.sub(";", text)):
        for phrase, meaning in reader.phrases(item.split()):
            if isinstance(meaning, dict):
                meanings[phrase] = meaning
            elif meaning:
                diseases.append(meaning)
            elif phrase.lower() not in _EMPTY_WORDS and reader.tokeniser.keys_of(phrase):
                words.append(phrase)
    genes = tuple(dict.fromkeys(next(iter(found)) for found in meanings.values()))
    # One misspelt symbol must not empty the search for a whole list.
    items = {item.strip() for item in _LIST_SEPARATOR.split(text)}
    unknown = [
        word
        for word in words
        if not (word.isalpha() and word.islower()) and len(genes) > (1 if word in items else 2)
    ]
    words = [word for word in words if word not in unknown] + " ".join(
        _QUOTED.findall(text)
    ).split()
    return Query(
        genes,
        tuple(dict.fromkeys(diseases)),
        tuple(words),
        meanings=meanings,
        unknown=tuple(unknown),
    )


class _Reader:
    def __init__(self, dictionary: GeneDictionary, *, is_lower_case: bool) -> None:
        self.tokeniser = Tokeniser()
        self._dictionary = dictionary
        self._lexicon = Lexicon.of(dictionary)
        self._is_lower_case = is_lower_case

    def phrases(
        self, words: list[str]
    ) -> Iterator[tuple[str, dict[Gene, NameKind] | Disease | None]]:
        first = 0
        while first < len(words):
            for last in range(min(len(words), first + _LONGEST_NAME), first, -1):
                phrase = " ".join(words[first:last])
                ends = words[first], words[last - 1]
                is_bridged = last - first > 1 and any(
                    word in _EMPTY_WORDS - {"a", "i", "protein"} for word in ends
                )
                # In "cst3, set, kit" every item is a gene. In "CST3, mice" the second is not.
                stands_alone = len(words) == last - first and self._is_lower_case
                meaning = None if is_bridged else self.meaning(phrase, stands_alone=stands_alone)
                if meaning:
                    break
            yield phrase, meaning
            first = last

    def meaning(self, phrase: str, *, stands_alone: bool) -> dict[Gene, NameKind] | Disease | None:
        genes = {} if _QUOTED.search(phrase) else self._dictionary.matches(phrase)
        kind = next(iter(genes.values()), None)
        disease = self._lexicon.disease(phrase, self.tokeniser)
        if disease and (kind != NameKind.OFFICIAL_SYMBOL or phrase.upper() in ABBREVIATIONS):
            return disease
        if not stands_alone and not phrase.isupper():
            is_plain_alias = phrase.isalpha() and len(phrase) > 6 and kind == NameKind.ALIAS
            if phrase.lower() in ORDINARY_WORDS or is_plain_alias or len(phrase) == 1:
                return None
        if not genes and not _QUOTED.search(phrase) and not _LIST_SEPARATOR.search(phrase):
            entries = self._lexicon.entries(self.tokeniser.keys_of(phrase))
            for entry in sorted(entries, key=lambda entry: entry.kind):
                genes.setdefault(self._lexicon.genes[entry.gene], entry.kind)
        return genes or None
