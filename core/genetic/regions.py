"""How often the runs choose each peak. Single panels hardly overlap, but their peaks do."""

import numpy as np
import pandas as pd
from scipy.signal import find_peaks
from scipy.stats import rankdata

from ..dataset import Dataset, Floats, Integers
from ..estimator import class_means
from ..spectra import is_profile

PROTON = 1.00728
TWIN_TOLERANCE = 0.0015
TWIN_CORRELATION = 0.6
_NEIGHBOURING_POINTS = 3


def chosen_regions(data: Dataset, label: str, panels: Integers) -> pd.DataFrame:
    """A row for each chosen feature or, along a spectrum, each peak. Most often chosen first.

    `column` is its highest point and `best` its chosen point with the best `auc`, for the class
    that it is `highest_in` against the rest. `runs` counts the panels that hold it, and `twin_of`
    is the m/z of the peak whose doubly charged ion it is likely to be.
    """
    codes, classes = pd.factorize(data.labels(label), sort=True)
    values, codes = data.values[codes >= 0], codes[codes >= 0]
    mean, chosen = values.mean(axis=0), np.unique(panels)
    apex = _apexes(mean, chosen) if is_profile(data) else np.arange(len(mean))
    highest = class_means(values[:, chosen], codes).argmax(axis=0)
    points = pd.DataFrame(
        {
            "column": apex[chosen],
            "best": chosen,
            "highest_in": np.array(classes)[highest],
            "auc": _auc(values[:, chosen], codes[:, None] == highest),
        }
    )
    regions = points.sort_values("auc", ascending=False, kind="stable").drop_duplicates("column")
    peaks_by_run = [np.unique(apex[panel]) for panel in panels]
    regions["runs"] = np.bincount(np.concatenate(peaks_by_run))[regions["column"]]
    regions["twin_of"] = np.nan
    if (mz := data.mz) is not None:
        regions["twin_of"] = [_parent(column, mz, apex, values) for column in regions["column"]]
    return regions.sort_values("runs", ascending=False, kind="stable").reset_index(drop=True)


def _apexes(mean: Floats, chosen: Integers) -> Integers:
    """For each point, the top of its peak. Between peaks, chosen neighbours are joined."""
    apex = np.arange(len(mean))
    for run in np.split(chosen, np.flatnonzero(np.diff(chosen) > _NEIGHBOURING_POINTS) + 1):
        apex[run] = run[mean[run].argmax()]
    tops, shape = find_peaks(mean, prominence=0, width=0)
    # A ripple on a peak's flank is no peak of its own.
    stands_out = shape["prominences"] > 0.1 * (mean[tops] - np.quantile(mean, 0.1))
    for peak in np.argsort(-shape["prominences"]):
        if stands_out[peak]:
            top, reach = tops[peak], int(np.ceil(shape["widths"][peak]))
            apex[max(top - reach, 0) : top + reach + 1] = top
    return apex


def _auc(values: Floats, is_member: np.ndarray) -> Floats:
    members = is_member.sum(axis=0)
    mean_rank = (rankdata(values, axis=0) * is_member).sum(axis=0) / members
    auc: Floats = (mean_rank - (members + 1) / 2) / (len(values) - members)
    return auc


def _parent(column: int, mz: Floats, apex: Integers, values: Floats) -> float:
    """A peak at twice the mass, less a proton, that rises and falls with this one."""
    expected = 2 * mz[column] - PROTON
    parent = apex[np.abs(mz - expected).argmin()]
    pair = values[:, [column, parent]].T
    if abs(mz[parent] / expected - 1) > TWIN_TOLERANCE or np.ptp(pair, axis=1).min() == 0:
        return np.nan
    # Among few samples, a high correlation comes easily by chance.
    least = max(TWIN_CORRELATION, np.tanh(3 / np.sqrt(max(len(values) - 3, 1))))
    return float(mz[parent]) if np.corrcoef(pair).min() >= least else np.nan
