"""Gene and protein names in text. Training, which loads numba, is in `training`."""

from .corpus import Mention, Score, Sentence, score
from .sentences import split_sentences
from .tagger import Tagger
from .writers import to_bio, to_pubtator

__all__ = [
    "Mention",
    "Score",
    "Sentence",
    "Tagger",
    "score",
    "split_sentences",
    "to_bio",
    "to_pubtator",
]
