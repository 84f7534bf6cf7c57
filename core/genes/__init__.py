"""Genes by any of their names, and the probes that measure them."""

from ..readers.dictionaries import Gene
from .annotation import Probe, annotate
from .dictionary import GeneDictionary
from .names import NameKind
from .search import MEASURES, ProbeIndex, SearchResult

__all__ = [
    "MEASURES",
    "Gene",
    "GeneDictionary",
    "NameKind",
    "Probe",
    "ProbeIndex",
    "SearchResult",
    "annotate",
]
