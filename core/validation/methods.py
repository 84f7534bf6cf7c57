"""The classifiers that can be compared, by name."""

from collections.abc import Callable
from typing import Any

from sklearn.dummy import DummyClassifier
from sklearn.metrics.pairwise import linear_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from ..classifiers import IBL, NNGE, RBHCA
from ..errors import InputError
from ..genetic import GeneticClassifier

METHODS: dict[str, Callable[[], Any]] = {
    "RBHCA": RBHCA,
    "NNGE": NNGE,
    "IBL": IBL,
    "GA": GeneticClassifier,
    # With thousands of features, one matrix product is far quicker than libsvm's own kernel.
    "SVM": lambda: make_pipeline(StandardScaler(), SVC(kernel=linear_kernel)),
    "Majority": DummyClassifier,
}
DEFAULT_METHODS = ("RBHCA", "NNGE", "IBL", "SVM", "Majority")


def make_method(name: str) -> Any:
    """A new classifier with its default settings."""
    if name not in METHODS:
        raise InputError(f"There is no method '{name}'. Use any of: {', '.join(METHODS)}.")
    return METHODS[name]()
