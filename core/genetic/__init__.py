"""A genetic algorithm that picks a small panel of features for discriminant analysis."""

from .classifier import GeneticClassifier
from .regions import chosen_regions
from .search import Evolution, evolve
from .selection import GeneticSettings, Selection, select_panels
from .settings import SearchSettings

__all__ = [
    "Evolution",
    "GeneticClassifier",
    "GeneticSettings",
    "SearchSettings",
    "Selection",
    "chosen_regions",
    "evolve",
    "select_panels",
]
