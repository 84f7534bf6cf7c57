"""Preparing expression values for analysis, and checking their quality."""

from .preparation import IMPUTATIONS, Preparation
from .preprocessing import Preprocessor
from .quality import Quality, assess_quality, histogram
from .scale import SCALES, detect_scale
from .selection import most_variable, varies

__all__ = [
    "IMPUTATIONS",
    "SCALES",
    "Preparation",
    "Preprocessor",
    "Quality",
    "assess_quality",
    "detect_scale",
    "histogram",
    "most_variable",
    "varies",
]
