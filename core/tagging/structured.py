"""Training the structured SVM: averaged passive-aggressive updates on the cost-augmented hinge."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ..progress import Progress
from .decoding import ALLOWED, BEGIN, END, INSIDE, OUTSIDE, SINGLE
from .hashing import Array

_DROPOUT = 0.3
_LARGEST_STEP = 1.0
_MISS_COST = 2.0
_GOLD_BONUS = 1e3


class Answers(NamedTuple):
    """Sentence `s` has the mentions from `of_sentence[s]` up to `of_sentence[s + 1]`.

    Mention `m` may be any of the token spans from `of_mention[m]` on: the gold one is first.
    """

    of_sentence: Array
    of_mention: Array
    first: Array
    last: Array


def fit_structured(
    matrix: csr_array,
    first: Array,
    stop: Array,
    answers: Answers,
    sentences: Array,
    passes: int,
    seed: int,
    progress: Progress,
) -> tuple[Array, Array]:
    """Weights (features x labels) and transitions, from the given `sentences`."""
    random = np.random.default_rng(seed)
    # The last five rows are the transitions.
    weights = np.zeros((matrix.shape[1] + 5, 5), np.float32)
    lagged = np.zeros(weights.shape)
    change = np.zeros_like(weights)
    widest = int((matrix.indptr[stop] - matrix.indptr[first]).max())
    kept = random.random(widest + 1_000_000) >= _DROPOUT
    for done in range(passes):
        _one_pass(
            (matrix.indptr, matrix.indices, first, stop),
            answers,
            random.permutation(sentences),
            (kept, random.integers(1_000_000, size=len(first))),
            (weights, lagged, change),
            done * len(sentences),
            (_LARGEST_STEP, _MISS_COST, _GOLD_BONUS),
        )
        progress((done + 1) / passes)
    averaged = weights - lagged / (passes * len(sentences))
    return averaged[:-5] * (1 - _DROPOUT), averaged[-5:]


@njit(nogil=True)
def _one_pass(
    data: tuple[Array, ...],
    answers: Answers,
    order: Array,
    dropout: tuple[Array, Array],
    state: tuple[Array, ...],
    clock: int,
    hyper: tuple[float, ...],
) -> None:
    bounds, features, first, stop = data
    kept, shifts = dropout
    weights, lagged, change = state
    moves = len(weights) - 5
    transitions = weights[moves:]
    active = np.empty(len(kept), np.int32)
    for sentence in order:
        start, length = first[sentence], stop[sentence] - first[sentence]
        scores = np.zeros((length + 1, 5), np.float32)
        edges = np.zeros(length + 1, np.int64)
        count, shift = 0, shifts[sentence] - bounds[start]
        for token in range(length):
            for entry in range(bounds[start + token], bounds[start + token + 1]):
                active[count] = features[entry]
                count += kept[entry + shift]
            edges[token + 1] = count
            for entry in range(edges[token], count):
                for label in range(5):
                    scores[token, label] += weights[active[entry], label]
        wanted = _preferred(scores, transitions, answers, sentence, start, hyper[2])
        for token in range(length):
            for label in range(5):
                if label != wanted[token]:
                    scores[token, label] += hyper[1] if label == OUTSIDE else 1
        rival = _best_path(scores, transitions)

        loss = 0.0
        touched = [np.int64(moves + label) for label in range(5)]
        for token in range(length + 1):
            # Before the first token comes, by wrapping round, the closing OUTSIDE.
            good, bad = wanted[token], rival[token]
            loss += scores[token, bad] + transitions[rival[token - 1], bad]
            loss -= scores[token, good] + transitions[wanted[token - 1], good]
            change[moves + wanted[token - 1], good] += 1
            change[moves + rival[token - 1], bad] -= 1
            if good != bad:
                for entry in range(edges[token], edges[token + 1]):
                    change[active[entry], good] += 1
                    change[active[entry], bad] -= 1
                    touched.append(np.int64(active[entry]))
        _update(weights, lagged, change, touched, loss, clock, hyper[0])
        clock += 1


@njit(nogil=True)
def _update(
    weights: Array,
    lagged: Array,
    change: Array,
    touched: list[np.int64],
    loss: float,
    clock: int,
    largest: float,
) -> None:
    """Takes the shortest step along `change` that removes the loss, and clears `change`."""
    rows = np.empty((len(touched), 5), np.float32)
    norm = 0.0
    for index, feature in enumerate(touched):
        for label in range(5):
            rows[index, label] = change[feature, label]
            norm += change[feature, label] ** 2
            change[feature, label] = 0
    if loss > 0 and norm > 0:
        step = min(largest, loss / norm)
        for index, feature in enumerate(touched):
            for label in range(5):
                weights[feature, label] += step * rows[index, label]
                lagged[feature, label] += clock * step * rows[index, label]


@njit(nogil=True)
def _preferred(
    scores: Array, transitions: Array, answers: Answers, sentence: int, start: int, bonus: float
) -> Array:
    """The labels of the accepted form of each mention that the model now likes best."""
    labels = np.zeros(len(scores), np.int64)
    free = 0
    for mention in range(answers.of_sentence[sentence], answers.of_sentence[sentence + 1]):
        gold = answers.of_mention[mention]
        if answers.first[gold] - start < free:
            continue
        chosen, best = gold, -np.inf
        for option in range(gold, answers.of_mention[mention + 1]):
            first, last = answers.first[option] - start, answers.last[option] - start
            gain, before = bonus * (option == gold), OUTSIDE
            for token in range(first, last + 1):
                label = _label(token, first, last)
                gain += scores[token, label] + transitions[before, label]
                gain -= scores[token, OUTSIDE] + transitions[OUTSIDE, OUTSIDE]
                before = label
            gain += transitions[before, OUTSIDE]
            if first >= free and gain > best:
                chosen, best = option, gain
        first, last = answers.first[chosen] - start, answers.last[chosen] - start
        for token in range(first, last + 1):
            labels[token] = _label(token, first, last)
        free = last + 1
    return labels


@njit(nogil=True)
def _label(token: int, first: int, last: int) -> int:
    if token == first:
        return SINGLE if token == last else BEGIN
    return END if token == last else INSIDE


@njit(nogil=True)
def _best_path(scores: Array, transitions: Array) -> Array:
    """Viterbi for one sentence, from OUTSIDE to the closing OUTSIDE."""
    best = np.full((len(scores) + 1, 5), -np.inf)
    best[0, OUTSIDE] = 0
    source = np.zeros((len(scores), 5), np.int64)
    for token in range(len(scores)):
        for label in range(5):
            for before in range(5):
                total = best[token, before] + transitions[before, label] + scores[token, label]
                if ALLOWED[before, label] and total > best[token + 1, label]:
                    best[token + 1, label], source[token, label] = total, before
    path = np.zeros(len(scores), np.int64)
    for token in range(len(scores) - 1, 0, -1):
        path[token - 1] = source[token, path[token]]
    return path
