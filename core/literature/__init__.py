"""From a gene to the abstracts and diseases that are named with it."""

from .hits import Evidence, Hit
from .index import Index, Results
from .query import Query, read_query
from .ranking import RANKINGS, RankSettings

__all__ = [
    "RANKINGS",
    "Evidence",
    "Hit",
    "Index",
    "Query",
    "RankSettings",
    "Results",
    "read_query",
]
