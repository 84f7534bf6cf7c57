"""Training the token-by-token SVM of Mitsumori and colleagues."""

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.svm import LinearSVC

from ..progress import Progress
from .decoding import BEGIN, INSIDE, OUTSIDE, PAIRS
from .features import ranges
from .hashing import Array

_PENALTY = 0.03


def fit_published(
    matrix: csr_array, bioes: Array, sentences: Array, pairwise: bool, seed: int, progress: Progress
) -> tuple[Array, Array]:
    """The weights of three machines, for the features and for the two preceding classes."""
    labels = np.array([OUTSIDE, BEGIN, INSIDE, INSIDE, BEGIN])[bioes]
    _, used = ranges(*sentences.T)
    history = np.hstack([np.eye(3)[labels[used - back]] for back in (1, 2)])
    examples = hstack([matrix[used], csr_array(history)], format="csr", dtype=float)
    classes = labels[used]
    weights = np.zeros((examples.shape[1], 3))
    for machine, pair in enumerate(PAIRS):
        rows = np.flatnonzero(np.isin(classes, pair)) if pairwise else np.arange(len(used))
        positive = classes[rows] == (pair[1] if pairwise else machine)
        if positive.any() and not positive.all():
            svm = LinearSVC(C=_PENALTY, dual=True, tol=0.1, fit_intercept=False, random_state=seed)
            weights[:, machine] = svm.fit(examples[rows], positive).coef_[0]
        else:
            # A class that never occurs, as I does not where every name is one token.
            weights[-3:, machine] = 1 if positive.any() else -1
        progress((machine + 1) / len(PAIRS))
    return weights[:-6], weights[-6:]
