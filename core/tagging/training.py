"""Training a tagger on labelled sentences, and calibrating its probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import get_args

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression

from ..errors import InputError
from ..progress import Progress, portion
from ..text import counted, listed
from .corpus import Sentence
from .decoding import BEGIN, INSIDE
from .hashing import Array, Table
from .lexicon import Lexicon
from .model import Method, Model, feature_blocks, indicators
from .published import fit_published
from .structured import Answers, fit_structured
from .tagger import Tagger
from .tokens import Tokens

FEWEST_SENTENCES = 5
MAX_CHARACTERS = 20_000_000
_MOST_FEATURES = 600_000
_HELD_OUT_ONE_IN = 5


@dataclass(frozen=True)
class TrainingSettings:
    method: Method = "structured"
    passes: int = 25
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise InputError(f"The method must be one of {listed(get_args(Method))}.")
        if self.passes < 1 or self.seed < 0:
            raise InputError("Training needs at least 1 pass, and a seed of 0 or more.")


def train(
    sentences: Sequence[Sentence],
    settings: TrainingSettings | None = None,
    *,
    lexicon: Lexicon | None = None,
    endings: Table | None = None,
    progress: Progress | None = None,
) -> Tagger:
    """A tagger that has learnt from all `sentences`.

    A first model, which has not seen a fifth of them, calibrates the probabilities on that fifth.
    The lexicon and the word endings are the bundled tagger's unless given.
    """
    settings = settings or TrainingSettings()
    _check(sentences)
    trainer = Trainer(
        sentences,
        settings,
        lexicon or Tagger.default().model.lexicon,
        endings or Tagger.default().model.endings,
    )
    held_out = _held_out(sentences, settings.seed)
    trial = trainer.fit(np.flatnonzero(~held_out), portion(progress, 0, 2))
    calibration = _calibration(trial, list(compress(sentences, held_out)))
    model = trainer.fit(np.arange(len(sentences)), portion(progress, 1, 2))
    kind = "structured" if settings.method == "structured" else f"token-by-token {settings.method}"
    mentions = sum(len(sentence.mentions) for sentence in sentences)
    description = (
        f"A linear {kind} SVM, trained on {counted(len(sentences), 'sentence')} with "
        f"{counted(mentions, 'gene mention')} (seed {settings.seed})."
    )
    return Tagger(replace(model, calibration=calibration), description)


class Trainer:
    """Holds the features of a corpus, and fits uncalibrated models to any of its sentences."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        settings: TrainingSettings,
        lexicon: Lexicon,
        endings: Table,
    ) -> None:
        self._settings, self._lexicon, self._endings = settings, lexicon, endings
        self._tokens = tokens = Tokens([sentence.text for sentence in sentences])
        self._answers = _answers(sentences, tokens)
        blocks = list(feature_blocks(settings.method, tokens, lexicon, endings))
        columns, self._keys = pd.factorize(np.concatenate([block.keys for block in blocks]))
        by_block = np.split(columns.astype(np.int32), np.cumsum([len(b.keys) for b in blocks])[:-1])
        width = len(self._keys)
        joined = hstack(
            [indicators(b, c, width)[b.units] for b, c in zip(blocks, by_block, strict=True)],
            format="csr",
        )
        # Side by side, each block has its own range of columns: fold them back onto one.
        entries = (joined.data, joined.indices % width, joined.indptr)
        self._matrix = csr_array(entries, shape=(len(tokens), width))

    def fit(self, sentences: Array, progress: Progress) -> Model:
        tokens, answers, settings = self._tokens, self._answers, self._settings
        if settings.method == "structured":
            weights, transitions = fit_structured(
                self._matrix,
                tokens.first,
                tokens.stop,
                answers,
                sentences,
                settings.passes,
                settings.seed,
                progress,
            )
        else:
            labels = np.zeros(len(tokens), np.intp)
            for gold in answers.of_mention[:-1]:
                labels[answers.first[gold] : answers.last[gold] + 1] = INSIDE
                labels[answers.first[gold]] = BEGIN
            used = np.concatenate([np.arange(tokens.first[s], tokens.stop[s]) for s in sentences])
            pairwise = settings.method == "pairwise"
            weights, transitions = fit_published(
                self._matrix, labels, used, pairwise, settings.seed, progress
            )
        sizes = np.abs(weights).max(axis=1)
        unit = float(sizes.max()) / 127 or 1.0
        kept = np.argsort(-sizes, kind="stable")[:_MOST_FEATURES]
        kept = kept[sizes[kept] > unit / 2]
        table = Table.of(self._keys[kept], np.rint(weights[kept] / unit).astype(np.int8))
        return Model(
            settings.method, self._lexicon, self._endings, table, unit, transitions, np.zeros(4)
        )


def _check(sentences: Sequence[Sentence]) -> None:
    size = sum(len(sentence.text) for sentence in sentences)
    if size > MAX_CHARACTERS:
        raise InputError(
            f"The sentences have {size:,} characters, and the limit for training is "
            f"{MAX_CHARACTERS:,}. Train on a part of them."
        )
    for number, sentence in enumerate(sentences, 1):
        for start, end in (*sentence.mentions, *sentence.alternatives):
            if not (0 <= start < end <= len(sentence.text) and sentence.text[start:end].strip()):
                raise InputError(
                    f"Sentence {sentence.id or number} has no name from {start} to {end}. "
                    "Offsets count characters from 0, and the end is exclusive."
                )
    labelled = len({sentence.text for sentence in sentences if sentence.mentions})
    if labelled < FEWEST_SENTENCES:
        raise InputError(
            f"Training needs at least {FEWEST_SENTENCES} different sentences that name a gene, "
            f"and there are {labelled}. Label more sentences."
        )


def _answers(sentences: Sequence[Sentence], tokens: Tokens) -> Answers:
    forms = [
        [(number, *span) for span in sentence.forms(mention)]
        for number, sentence in enumerate(sentences)
        for mention in sorted(sentence.mentions)
    ]
    return Answers(
        np.cumsum([0, *(len(sentence.mentions) for sentence in sentences)]),
        np.cumsum([0, *map(len, forms)]),
        *tokens.covering(*np.concatenate(forms).T),
    )


def _held_out(sentences: Sequence[Sentence], seed: int) -> Array:
    """A share of the sentences with names, and of those without. Copies stay together."""
    named = {sentence.text: bool(sentence.mentions) for sentence in sentences}
    texts = list(named)
    shuffled = [texts[index] for index in np.random.default_rng(seed).permutation(len(texts))]
    chosen = set(sorted(shuffled, key=lambda text: not named[text])[::_HELD_OUT_ONE_IN])
    return np.array([sentence.text in chosen for sentence in sentences])


def _calibration(model: Model, sentences: Sequence[Sentence]) -> Array:
    """Platt's scaling, whose softened targets keep a few mentions from giving certainty."""
    tokens = Tokens([sentence.text for sentence in sentences])
    first, last, evidence = model.find(tokens)
    if not len(first):
        return model.calibration
    spans = zip(tokens.sentence[first], *tokens.spans(first, last), strict=True)
    right = np.array([sentences[number].accepts((start, end)) for number, start, end in spans])
    targets = np.where(right, 1 - 1 / (right.sum() + 2), 1 / ((~right).sum() + 2))
    fitted = LogisticRegression().fit(
        np.vstack([evidence, evidence]), np.repeat([1, 0], len(right)), np.r_[targets, 1 - targets]
    )
    return np.append(fitted.coef_[0], fitted.intercept_)
