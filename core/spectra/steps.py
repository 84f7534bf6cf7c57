"""Steps that treat one spectrum at a time. They match MALDIquant's."""

import numpy as np
from scipy.signal import savgol_filter

from ..dataset import Floats


def stabilise(intensity: Floats) -> Floats:
    """The square root, under which counting noise is about as large at every height."""
    return np.sqrt(np.maximum(intensity, 0))


def smooth(intensity: Floats, half_window: int) -> Floats:
    """A cubic Savitzky-Golay filter, with negative results set to 0."""
    smoothed: Floats = np.maximum(savgol_filter(intensity, 2 * half_window + 1, 3), 0)
    return smoothed


def snip_baseline(intensity: Floats, half_window: int) -> Floats:
    """The SNIP baseline (Ryan et al. 1988), with windows from `half_window` down to 1."""
    baseline = intensity.copy()
    for reach in range(min(half_window, (len(baseline) - 1) // 2), 0, -1):
        midpoints = baseline[: -2 * reach] + baseline[2 * reach :]
        midpoints *= 0.5
        np.minimum(baseline[reach:-reach], midpoints, out=baseline[reach:-reach])
    return baseline


def ion_current(intensity: Floats, mz: Floats) -> float:
    """The area under the spectrum."""
    return float(np.trapezoid(intensity, mz))
