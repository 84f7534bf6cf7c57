"""Preparing expression values for analysis."""

from .preprocessing import Preprocessor, Scale, detect_scale
from .selection import most_variable

__all__ = ["Preprocessor", "Scale", "detect_scale", "most_variable"]
