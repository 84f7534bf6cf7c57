"""Class by class: mean spectra, and the spread and position of one peak."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..dataset import Floats


def mean_curves(curves: Iterable[Floats], labels: "pd.Series[str]") -> dict[str, Floats]:
    """The curves are summed as they come, so a large cohort is never held twice."""
    sums: dict[str, Floats] = {}
    for curve, name in zip(curves, labels, strict=True):
        sums[name] = sums.get(name, 0) + curve
    return {name: sums[name] / (labels == name).sum() for name in sorted(sums)}


def class_bands(axis: Floats, curves: Floats, labels: "pd.Series[str]") -> pd.DataFrame:
    """At each `x` and for each `class`: the `median`, and the quartiles `low` and `high`."""
    bands = []
    for name in sorted(labels.unique()):
        low, median, high = np.quantile(curves[labels == name], [0.25, 0.5, 0.75], axis=0)
        bands.append({"class": name, "x": axis, "low": low, "median": median, "high": high})
    return pd.concat(map(pd.DataFrame, bands), ignore_index=True)


def apexes(axis: Floats, curves: Floats, centre: float) -> Floats:
    """Where each curve is highest, within the peak of the mean curve that `centre` lies on."""
    mean, top = curves.mean(axis=0), int(np.abs(axis - centre).argmin())
    while (higher := max(top - 1, 0) + int(mean[max(top - 1, 0) : top + 2].argmax())) != top:
        top = higher
    below = np.flatnonzero(mean < (mean[top] + mean.min()) / 2)
    valleys = np.flatnonzero((mean[1:-1] < mean[:-2]) & (mean[1:-1] <= mean[2:])) + 1
    edges = np.union1d(below, valleys)
    start, end = edges[edges < top].max(initial=0), edges[edges > top].min(initial=len(axis) - 1)
    places: Floats = axis[start + curves[:, start : end + 1].argmax(axis=1)]
    return places
