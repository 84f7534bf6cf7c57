"""Mass spectra: cleaning, alignment, peak features, quality, and a simulated cohort."""

from ..dataset import Spectrum
from .cleaning import Cleaned, Stages, clean, take_steps
from .features import FeatureMap, PeakFeatures
from .recognition import is_blank, is_profile, is_raw, settle
from .settings import Processing, Recipe
from .simulation import PLANTED_PEAKS, SHIFTED_PEAK, simulate_cohort

__all__ = [
    "PLANTED_PEAKS",
    "SHIFTED_PEAK",
    "Cleaned",
    "FeatureMap",
    "PeakFeatures",
    "Processing",
    "Recipe",
    "Spectrum",
    "Stages",
    "clean",
    "is_blank",
    "is_profile",
    "is_raw",
    "settle",
    "simulate_cohort",
    "take_steps",
]
