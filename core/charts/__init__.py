"""Altair charts of results. Users' text goes into them as data, never as a field or formula."""

from .accuracy import accuracy_chart, confusion_chart
from .expression import expression_chart
from .genetic import convergence_chart, spectra_chart
from .heatmap import heatmap_chart
from .quality import distributions_chart, histogram_chart, pca_chart
from .style import Chart

__all__ = [
    "Chart",
    "accuracy_chart",
    "confusion_chart",
    "convergence_chart",
    "distributions_chart",
    "expression_chart",
    "heatmap_chart",
    "histogram_chart",
    "pca_chart",
    "spectra_chart",
]
