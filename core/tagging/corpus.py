"""Labelled sentences, and the official and strict scores against them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from .sentences import Span, split_sentences

TypedText = tuple[str, dict[Span, str]]
"""A text, and the type of each span that is labelled in it."""


class Mention(NamedTuple):
    """A gene or protein name at `text[start:end]`, and the chance that it is right."""

    start: int
    end: int
    probability: float


@dataclass(frozen=True)
class Sentence:
    """A text, its gold mentions in order, and other spans that are accepted in their place."""

    text: str
    mentions: tuple[Span, ...]
    alternatives: tuple[Span, ...] = ()
    id: str = ""

    def forms(self, mention: Span) -> list[Span]:
        """A gold mention, then the alternatives that overlap it."""
        start, end = mention
        return [mention, *(s for s in self.alternatives if s[0] < end and start < s[1])]

    def split(self) -> Iterator["Sentence"]:
        """Its sentences, if it has several. No mention is cut."""
        spans = (*self.mentions, *self.alternatives)
        starts = [start for start, _ in split_sentences(self.text)[1:]]
        cuts = [cut for cut in starts if not any(start < cut < end for start, end in spans)]
        for left, right in pairwise([0, *cuts, len(self.text)]):
            mentions, alternatives = (
                tuple((start - left, end - left) for start, end in group if left <= start < right)
                for group in (self.mentions, self.alternatives)
            )
            yield Sentence(self.text[left:right], mentions, alternatives, self.id)

    def accepts(self, span: Span) -> bool:
        return span in self.mentions or span in self.alternatives


@dataclass(frozen=True)
class Score:
    found: int
    false: int
    missed: int

    @property
    def precision(self) -> float:
        return self.found / max(1, self.found + self.false)

    @property
    def recall(self) -> float:
        return self.found / max(1, self.found + self.missed)

    @property
    def f(self) -> float:
        return 2 * self.found / max(1, 2 * self.found + self.false + self.missed)


def score(
    sentences: Sequence[Sentence], predictions: Iterable[Iterable[Mention]], *, strict: bool = False
) -> Score:
    """BioCreative's official score, which accepts the alternatives, or the strict one."""
    found = false = gold = 0
    for labelled, mentions in zip(sentences, predictions, strict=True):
        sentence = Sentence(labelled.text, labelled.mentions) if strict else labelled
        spans = {(mention.start, mention.end) for mention in mentions}
        gold += len(sentence.mentions)
        found += sum(not spans.isdisjoint(sentence.forms(span)) for span in sentence.mentions)
        false += sum(not sentence.accepts(span) for span in spans)
    return Score(found, false, gold - found)
