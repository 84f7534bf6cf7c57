"""RBHCA and the baselines that it is compared with, as scikit-learn classifiers."""

from .ibl import IBL
from .nnge import NNGE
from .rbhca import RBHCA

__all__ = ["IBL", "NNGE", "RBHCA"]
