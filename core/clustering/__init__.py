"""Hierarchical clustering: distances, trees and cuts."""

from .cuts import Cut, cut_tree
from .distances import DISTANCES, pairwise_distances, unit_rows
from .trees import LINKAGES, branches, linkage

__all__ = [
    "DISTANCES",
    "LINKAGES",
    "Cut",
    "branches",
    "cut_tree",
    "linkage",
    "pairwise_distances",
    "unit_rows",
]
