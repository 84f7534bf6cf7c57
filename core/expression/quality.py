"""Checks of each sample against the others. None of them looks at the classes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import median_abs_deviation
from sklearn.decomposition import PCA

from ..dataset import Floats
from .selection import most_variable, varies

PCA_FEATURES = 1000
FEWEST_TO_JUDGE = 6
OUTLIER_DEVIATIONS = 4.0
QUANTILES = {"p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95}


@dataclass(frozen=True, eq=False)
class Quality:
    """`samples` has a row a sample: the `QUANTILES`, the share `missing`, the `resemblance` to
    its nearest samples, `pc1`, `pc2`, and a `concern`, which is empty for most.
    """

    samples: pd.DataFrame
    explained: tuple[float, float]
    """The share of the variance along each of the two principal components."""


def assess_quality(normalised: Floats, complete: Floats) -> Quality:
    """`normalised` still has its gaps, and `complete` has them filled. Both are on one scale."""
    table = pd.DataFrame(normalised).quantile(list(QUANTILES.values()), axis=1).T
    table = table.set_axis(list(QUANTILES), axis=1)
    table["missing"] = np.isnan(normalised).mean(axis=1)
    table["resemblance"] = _resemblance(complete)
    table[["pc1", "pc2"]], explained = _components(complete)

    spread = (table["p75"] - table["p25"]).median()
    concerns = {
        "has no variation": ~varies(normalised, axis=1),
        "has far more gaps than the others": table["missing"] > table["missing"].median() + 0.3,
        "is unusually far from its two nearest samples": far_above(
            1 - table["resemblance"], (1 - table["resemblance"]).median()
        ),
        "is much higher overall": far_above(table["median"], spread / 2),
        "is much lower overall": far_above(-table["median"], spread / 2),
    }
    table["concern"] = np.select(list(concerns.values()), list(concerns), default="")
    return Quality(table, explained)


def histogram(values: Floats, bins: int = 60) -> pd.DataFrame:
    """Each bin's `low` and `high` edge and `count`, over all measured values."""
    counts, edges = np.histogram(values[~np.isnan(values)], bins)
    return pd.DataFrame({"low": edges[:-1], "high": edges[1:], "count": counts})


def _resemblance(values: Floats) -> Floats:
    """The mean correlation with the two nearest samples, so a small class is no outlier."""
    if len(values) < 2 or values.shape[1] < 2:
        return np.full(len(values), np.nan)
    with np.errstate(invalid="ignore", divide="ignore"):
        correlations = np.nan_to_num(np.atleast_2d(np.corrcoef(values)))
    np.fill_diagonal(correlations, -np.inf)
    nearest: Floats = np.sort(correlations, axis=1)[:, 1:][:, -2:].mean(axis=1)
    return nearest


def _components(values: Floats) -> tuple[Floats, tuple[float, float]]:
    columns = most_variable(values, PCA_FEATURES)
    scores, shares = np.zeros((len(values), 2)), np.zeros(2)
    if count := min(2, len(columns), len(values) - 1):
        pca = PCA(count, random_state=0)
        scores[:, :count] = pca.fit_transform(values[:, columns])
        shares[:count] = pca.explained_variance_ratio_
    return scores, (float(shares[0]), float(shares[1]))


def far_above(measure: "pd.Series[float]", least_gap: float) -> "pd.Series[bool]":
    """Beyond the median by several robust deviations, and by a gap that is large in itself."""
    if measure.count() < FEWEST_TO_JUDGE:
        return pd.Series(False, measure.index)
    deviation = float(median_abs_deviation(measure.dropna(), scale="normal"))
    return measure - measure.median() > max(OUTLIER_DEVIATIONS * deviation, least_gap, 1e-9)
