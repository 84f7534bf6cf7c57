"""Hierarchical clustering: distances, trees and cuts."""

from .cuts import Cut, cut_tree
from .distances import DISTANCES, pairwise_distances, unit_rows
from .maps import AS_PUBLISHED, ClusterMap, ClusterSettings
from .trees import LINKAGES, branches, linkage

__all__ = [
    "AS_PUBLISHED",
    "DISTANCES",
    "LINKAGES",
    "ClusterMap",
    "ClusterSettings",
    "Cut",
    "branches",
    "cut_tree",
    "linkage",
    "pairwise_distances",
    "unit_rows",
]
