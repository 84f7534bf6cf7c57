"""Mass spectra: cleaning raw ones, and simulating a cohort."""

from .cleaning import CLEANED, Windows, clean_spectra, is_raw, resolution_windows
from .simulation import PLANTED_PEAKS, SHIFTED_PEAK, simulate_cohort

__all__ = [
    "CLEANED",
    "PLANTED_PEAKS",
    "SHIFTED_PEAK",
    "Windows",
    "clean_spectra",
    "is_raw",
    "resolution_windows",
    "simulate_cohort",
]
