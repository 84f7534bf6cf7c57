"""From raw spectra on one m/z axis to comparable ones."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import find_peaks

from ..dataset import Dataset
from ..errors import InputError
from . import steps

FEWEST_PROFILE_POINTS = 500
REFERENCE_WIDTH = 42  # At half height, in the serum example.
CLEANED = "Each spectrum is square-rooted, smoothed, freed of its baseline and scaled to one area."


@dataclass(frozen=True)
class Windows:
    """Half-widths, in points. The defaults suit peaks `REFERENCE_WIDTH` points wide."""

    smoothing: int = 10
    baseline: int = 100


def is_raw(data: Dataset) -> bool:
    """Whether these are profile spectra that nobody has processed yet.

    A peak table is not: its neighbouring columns are unrelated. Nor are spectra that cross
    zero, whose baseline is gone, or spectra that all have one area, which are normalised.
    """
    mz, values = data.mz, data.values
    if mz is None or len(mz) < FEWEST_PROFILE_POINTS or np.isnan(values).any():
        return False
    mean, areas = values.mean(axis=0), values @ np.gradient(mz)
    continuous = np.mean(np.diff(mean) ** 2) < 0.5 * mean.var()
    normalised = len(areas) > 1 and np.ptp(areas) < 1e-3 * areas.mean()
    return bool(continuous and not normalised and np.mean(values < 0) < 0.01)


def resolution_windows(data: Dataset) -> Windows:
    """Windows in proportion to the width of the 20 clearest peaks of the mean spectrum."""
    _, peaks = find_peaks(steps.stabilise(data.values.mean(axis=0)), prominence=0, width=0)
    widths = peaks["widths"][np.argsort(-peaks["prominences"])[:20]]
    if len(widths) == 0:
        return Windows()
    stretch = min(float(np.median(widths)), data.values.shape[1] / 50) / REFERENCE_WIDTH
    return Windows(
        max(2, round(Windows.smoothing * stretch)), max(10, round(Windows.baseline * stretch))
    )


def clean_spectra(data: Dataset, windows: Windows | None = None) -> Dataset:
    """Raw spectra cleaned, each on its own; any other data as it is.

    Points below m/z 0, which a time-of-flight calibration can give, are trimmed. The mean
    intensity of each result is 1.
    """
    if data.mz is None or not is_raw(data):
        return data
    kept = data.mz > 0
    mz, windows = data.mz[kept], windows or resolution_windows(data)
    cleaned = data.values[:, kept].copy(order="C")
    for sample, spectrum in zip(data.samples.index, cleaned, strict=True):
        smoothed = steps.smooth(steps.stabilise(spectrum), windows.smoothing)
        signal = smoothed - steps.snip_baseline(smoothed, windows.baseline)
        if signal.max() <= 1e-9 * smoothed.max():
            raise InputError(
                f"{data.name}: spectrum '{sample}' is empty or flat, so it cannot be normalised. "
                "Remove it from the file."
            )
        spectrum[:] = signal * ((mz[-1] - mz[0]) / steps.ion_current(signal, mz))
    return data.replace(values=cleaned, features=data.features[kept])
