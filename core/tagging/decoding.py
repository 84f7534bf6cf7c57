"""From the scores of tokens to mentions. All sentences advance together, a token at a time."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .hashing import Array
from .tokens import Tokens

OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
ALLOWED = np.zeros((5, 5), bool)
ALLOWED[np.ix_([OUTSIDE, END, SINGLE], [OUTSIDE, BEGIN, SINGLE])] = True
ALLOWED[np.ix_([BEGIN, INSIDE], [INSIDE, END])] = True
PAIRS = ((OUTSIDE, BEGIN), (OUTSIDE, INSIDE), (BEGIN, INSIDE))


class Found(NamedTuple):
    """Mentions in order: first and last tokens, and the evidence that calibration weighs."""

    first: Array
    last: Array
    evidence: Array


class _Steps:
    """Tokens by position in the sentence, longest sentence first, with the marker that ends it."""

    def __init__(self, first: Array, stop: Array) -> None:
        lengths = stop - first + 1
        starts = first[np.argsort(-lengths, kind="stable")]
        counts = np.cumsum(np.bincount(lengths)[::-1])[::-1][1:]
        self.tokens = np.concatenate([starts[:count] + step for step, count in enumerate(counts)])
        self.slices = [slice(*ends) for ends in pairwise([0, *np.cumsum(counts).tolist()])]
        self.sentences = len(first)


def decode_sequences(tokens: Tokens, scores: Array, transitions: Array) -> Found:
    """The best BIOES path through each sentence, by Viterbi's algorithm."""
    scores[tokens.stop] = [0, -np.inf, -np.inf, -np.inf, -np.inf]
    transitions = np.where(ALLOWED, transitions, -np.inf).astype(np.float32)
    steps = _Steps(tokens.first, tokens.stop)
    best = np.ascontiguousarray(scores[steps.tokens].T)
    previous = np.full((5, steps.sentences), -np.inf, np.float32)
    previous[OUTSIDE] = 0
    for step in steps.slices:
        here = best[:, step]
        here += (previous[:, None, : here.shape[1]] + transitions[:, :, None]).max(axis=0)
        previous = here
    labels = np.zeros(len(tokens), np.intp)
    following = np.zeros(steps.sentences, np.intp)
    for step in reversed(steps.slices):
        label = following[: step.stop - step.start]
        label[:] = (best[:, step] + transitions[:, label]).argmax(axis=0)
        labels[steps.tokens[step]] = label
    first = np.flatnonzero((labels == BEGIN) | (labels == SINGLE))
    last = np.flatnonzero((labels == END) | (labels == SINGLE))
    if not len(first):
        return Found(first, last, np.zeros((0, 3)))
    return Found(first, last, _path_evidence(tokens, scores, transitions, labels, first, last))


def _path_evidence(
    tokens: Tokens, scores: Array, transitions: Array, labels: Array, first: Array, last: Array
) -> Array:
    """Log odds, over all paths, of each mention's opening, its ending and its surest token."""
    sentences = np.unique(tokens.sentence[first])
    steps = _Steps(tokens.first[sentences], tokens.stop[sentences])
    moves = np.exp(transitions.astype(float))
    emitted = scores[steps.tokens].astype(float)
    emitted = np.exp(np.maximum(emitted - emitted.max(axis=1, keepdims=True), -100))
    shares, ones = np.empty_like(emitted), np.ones((5, 1))
    state = np.tile(np.eye(5)[OUTSIDE], (steps.sentences, 1))
    for step in steps.slices:
        state = state[: step.stop - step.start] @ moves * emitted[step]
        shares[step] = state = state / (state @ ones)
    state = np.ones((steps.sentences, 5))
    for step in reversed(steps.slices):
        behind = state[: step.stop - step.start]
        shares[step] *= behind
        behind[:] = behind * emitted[step] @ moves.T
        behind /= behind @ ones
    marginals = np.zeros((len(tokens), 5))
    marginals[steps.tokens] = shares / (shares @ ones)
    outside = np.minimum.reduceat(marginals[:, OUTSIDE], np.c_[first, last + 1].ravel())[::2]
    chances = np.c_[marginals[first, labels[first]], marginals[last, labels[last]], 1 - outside]
    chances = chances.clip(1e-9, 1 - 1e-9)
    odds: Array = np.log(chances / (1 - chances))
    return odds


def decode_tokens(tokens: Tokens, scores: Array, history: Array, pairwise: bool) -> Found:
    """B, I or O for each token in turn, given the two classes before it.

    `history` has a row for each class of the token before, then of the one before that.
    """
    steps = _Steps(tokens.first, tokens.stop)
    labels, margins = np.zeros(len(tokens), np.intp), np.zeros(len(tokens))
    contest = np.array([np.eye(3)[second] - np.eye(3)[first] for first, second in PAIRS])
    for step in steps.slices:
        token = steps.tokens[step]
        values = scores[token] + history[labels[token - 1]] + history[3 + labels[token - 2]]
        standing = values @ contest if pairwise else values
        votes = np.sign(values) @ contest if pairwise else 0
        labels[token] = (votes * 1e3 + standing).argmax(axis=1)
        margins[token] = np.diff(np.sort(standing)[:, -2:])[:, 0]
    labels[tokens.stop] = OUTSIDE
    opens = (labels == BEGIN) | ((labels == INSIDE) & (np.roll(labels, 1) == OUTSIDE))
    first = np.flatnonzero(opens)
    last = np.flatnonzero((labels != OUTSIDE) & (np.roll(labels, -1) != INSIDE))
    weakest = np.minimum.reduceat(margins, np.c_[first, last + 1].ravel())[::2]
    return Found(first, last, np.c_[margins[first], margins[last + 1], weakest])
