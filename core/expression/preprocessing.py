"""The default floor, logarithm and imputation."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ..dataset import Floats

HIGHEST_LOG_VALUE = 100.0
NOISE_FLOOR = 20.0


@dataclass(frozen=True)
class Scale:
    """What a table's values are, and so what is done to them."""

    linear: bool
    floor: float = 1.0

    def apply(self, values: Floats) -> Floats:
        """A new array on the analysis scale. Missing values stay missing."""
        if not self.linear:
            return values.copy()
        floored: Floats = np.maximum(values, self.floor)
        np.log2(floored, out=floored)
        return floored

    @property
    def unit(self) -> str:
        return "log2 value" if self.linear else "value as given"

    @property
    def explanation(self) -> str:
        if self.linear:
            return f"Values below {self.floor:g} are raised to {self.floor:g}, then log2 is taken."
        return (
            f"99% of the values are at most {HIGHEST_LOG_VALUE:g}, so they are taken to be logged "
            "or normalised already, and are used as they are."
        )


def detect_scale(values: Floats) -> Scale:
    """Linear if over 1% of the values exceed 100; floored at 20 if over 2% are at most 1."""
    present = values.size - np.count_nonzero(np.isnan(values))
    if np.count_nonzero(values > HIGHEST_LOG_VALUE) <= 0.01 * present:
        return Scale(linear=False)
    reaches_noise = np.count_nonzero(values <= 1) > 0.02 * present
    return Scale(linear=True, floor=NOISE_FLOOR if reaches_noise else 1.0)


class Preprocessor(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Floors and logs linear values, and fills a missing value with its feature's mean.

    Arrays are samples x features. Values that are already logged are left alone, so applying
    it twice changes nothing. `scale_` is the detected `Scale`.
    """

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Floats:
        values = self._validated(X, reset=True)
        self.scale_ = detect_scale(values)
        scaled = self.scale_.apply(values)
        present = ~np.isnan(scaled)
        counts, sums = present.sum(axis=0), scaled.sum(axis=0, where=present)
        overall = np.full(len(sums), sums.sum() / max(counts.sum(), 1))
        self.fill_ = np.divide(sums, counts, out=overall, where=counts > 0)
        return self._filled(scaled)

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self._filled(self.scale_.apply(self._validated(X, reset=False)))

    def _validated(self, X: ArrayLike, *, reset: bool) -> Floats:
        values: Floats = validate_data(
            self, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan"
        )
        return values

    def _filled(self, scaled: Floats) -> Floats:
        np.copyto(scaled, self.fill_, where=np.isnan(scaled))
        return scaled

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
