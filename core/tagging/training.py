"""Training a tagger on labelled sentences, and calibrating its probabilities."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from typing import get_args

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from ..errors import InputError
from ..progress import Progress, portion
from ..text import counted, listed
from .corpus import Sentence
from .features import Block, Feature, ranges
from .hashing import Array, Table
from .knowledge import Knowledge
from .model import Method, Model, features_of
from .published import fit_published
from .structured import answers, fit_structured
from .tagger import Tagger
from .tokens import Tokens

FEWEST_SENTENCES = 5
MAX_CHARACTERS = 10_000_000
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
    knowledge: Knowledge | None = None,
    progress: Progress | None = None,
) -> Tagger:
    """A tagger that has learnt from all `sentences`, which may be whole abstracts.

    A first model, which has not seen a fifth of them, calibrates the probabilities on that fifth.
    `knowledge` is the bundled tagger's unless given.
    """
    settings = settings or TrainingSettings()
    _check(sentences)
    sentences = [part for sentence in sentences for part in sentence.split()]
    if (named := len({one.text for one in sentences if one.mentions})) < FEWEST_SENTENCES:
        raise InputError(
            f"Training needs at least {FEWEST_SENTENCES} different sentences that name a gene, "
            f"and there are {named}. Label more sentences."
        )
    trainer = Trainer(sentences, settings, knowledge or Tagger.default().model.knowledge)
    held_out = _held_out(sentences, settings.seed)
    trial = trainer.fit(~held_out, portion(progress, 0, 2))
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
        self, sentences: Sequence[Sentence], settings: TrainingSettings, knowledge: Knowledge
    ) -> None:
        self._settings, self._knowledge = settings, knowledge
        tokens = Tokens([sentence.text for sentence in sentences])
        self._ranges = np.c_[tokens.first, tokens.stop]
        self._answers = answers(len(tokens), _forms(sentences, tokens))
        features = features_of(settings.method, tokens, knowledge)
        self._matrix, self._keys = _matrix(features, len(tokens))

    def fit(self, chosen: Array, progress: Progress) -> Model:
        settings, sentences = self._settings, self._ranges[chosen]
        if settings.method == "structured":
            weights, transitions = fit_structured(
                self._matrix, self._answers, sentences, settings.passes, settings.seed, progress
            )
        else:
            pairwise = settings.method == "pairwise"
            weights, transitions = fit_published(
                self._matrix, self._answers.labels, sentences, pairwise, settings.seed, progress
            )
        sizes = np.abs(weights).max(axis=1)
        unit = float(sizes.max()) / 127 or 1.0
        kept = np.argsort(-sizes, kind="stable")[:_MOST_FEATURES]
        # The smallest weights are two fifths of all, and change next to nothing.
        kept = kept[sizes[kept] > 1.5 * unit]
        table = Table.of(self._keys[kept], np.rint(weights[kept] / unit).astype(np.int8))
        return Model(settings.method, self._knowledge, table, unit, transitions, np.zeros(4))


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


def _forms(sentences: Sequence[Sentence], tokens: Tokens) -> list[list[tuple[int, int]]]:
    """The accepted forms of each mention, as first and last tokens."""
    forms = [
        [(number, *span) for span in sentence.forms(mention)]
        for number, sentence in enumerate(sentences)
        for mention in sorted(sentence.mentions)
    ]
    covered = zip(*tokens.covering(*np.concatenate(forms).T), strict=True)
    # A span of invisible characters alone covers no token.
    found = (
        [form for form in islice(covered, len(group)) if form[0] <= form[1]] for group in forms
    )
    return list(filter(None, found))


def _matrix(features: Iterable[Feature], tokens: int) -> tuple[csr_array, Array]:
    """Tokens by features, and the key of each column."""
    each = np.arange(tokens + 1)
    blocks = [f if isinstance(f, Block) else Block(f, each, each[:-1]) for f in features]
    columns, keys = pd.factorize(np.concatenate([block.keys for block in blocks]))
    counts = np.sum([np.diff(block.bounds)[block.units] for block in blocks], axis=0)
    bounds = np.append(0, np.cumsum(counts)).astype(np.int32)
    entries, free, offset = np.empty(bounds[-1], np.int32), bounds[:-1].astype(np.intp), 0
    for block in blocks:
        starts, stops = block.bounds[block.units], block.bounds[block.units + 1]
        token, entry = ranges(starts, stops)
        entries[entry + (free - starts)[token]] = columns[entry + offset]
        free += stops - starts
        offset += len(block.keys)
    ones = np.ones(len(entries), np.int8)
    return csr_array((ones, entries, bounds), shape=(tokens, len(keys))), keys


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
