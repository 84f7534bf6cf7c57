"""The usual classifiers that the product's own are measured against."""

import numpy as np
from scipy.special import fdtrc
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from ..dataset import Floats, Integers
from ..estimator import Classifier, class_means
from ..genetic.fitness import Discriminants


class _Standardising(Classifier):
    def _learn_scale(self, values: Floats) -> Floats:
        self.mean_ = values.mean(axis=0)
        centred: Floats = values - self.mean_
        deviations = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(values))
        # A constant feature's deviation is rounding error, which must not be blown up.
        self.scale_ = np.where(deviations > 1e-12 * np.abs(self.mean_), deviations, np.inf)
        centred /= self.scale_
        return centred

    def _scaled(self, values: Floats) -> Floats:
        scaled: Floats = (values - self.mean_) / self.scale_
        return scaled


class LinearSVM(_Standardising):
    """C = 1, on standardised features."""

    def _learn(self, values: Floats, codes: Integers) -> None:
        self.training_ = self._learn_scale(values)
        # With thousands of features, one matrix product is far quicker than libsvm's own kernel.
        self.machine_ = SVC(kernel="precomputed").fit(self.training_ @ self.training_.T, codes)
        self.size_ = len(self.machine_.support_)

    def _score(self, values: Floats) -> Floats:
        scores: Floats = self.machine_.decision_function(self._scaled(values) @ self.training_.T)
        return scores if scores.ndim == 2 else np.c_[-scores, scores]


class L1Logistic(_Standardising):
    """Logistic regression with a lasso penalty and C = 1, each class against the rest."""

    def _learn(self, values: Floats, codes: Integers) -> None:
        scaled, classes = self._learn_scale(values), len(self.classes_)
        lasso = LogisticRegression(l1_ratio=1, solver="liblinear", random_state=0)
        fits = [
            (lasso.fit(scaled, codes == code).coef_[0], lasso.intercept_[0])
            for code in range(classes == 2, classes)
        ]
        self.slopes_, self.intercepts_ = map(np.array, zip(*fits, strict=True))
        self.size_ = int(self.slopes_.any(axis=0).sum())

    def _score(self, values: Floats) -> Floats:
        scores: Floats = self._scaled(values) @ self.slopes_.T + self.intercepts_
        return scores if scores.shape[1] > 1 else np.c_[-scores, scores]


class TTestPanel(Classifier):
    """Linear discriminant analysis on the features with the highest t (or F) statistic."""

    def __init__(self, n_features: int = 20) -> None:
        self.n_features = n_features

    def _learn(self, values: Floats, codes: Integers) -> None:
        self.panel_ = np.argsort(-f_test(values, codes)[0], kind="stable")[: self.n_features]
        self.size_ = len(self.panel_)
        everything = np.arange(self.size_)[None]
        slopes, intercepts = Discriminants(values[:, self.panel_], codes).rules(everything)
        self.slopes_, self.intercepts_ = slopes[0], intercepts[0]

    def _score(self, values: Floats) -> Floats:
        scores: Floats = values[:, self.panel_] @ self.slopes_ + self.intercepts_
        return scores


def f_test(values: Floats, codes: Integers) -> tuple[Floats, Floats]:
    """Each column's F statistic and p-value. Unlike scikit-learn's, quiet on a constant column."""
    centred = values - values[0]
    means, sizes = class_means(centred, codes), np.bincount(codes)
    between, within = len(sizes) - 1, max(len(codes) - len(sizes), 1)
    explained = sizes @ (means - centred.mean(axis=0)) ** 2 / between
    left = ((centred - means[codes]) ** 2).sum(axis=0) / within
    statistics = explained / np.maximum(left, 1e-12 * explained + 1e-300)
    return statistics, fdtrc(between, within, statistics)
