"""Abstracts as PubMed, reference managers and text-mining tools export them."""

from .abstract import MAX_ABSTRACTS, Abstract, Abstracts
from .reading import read_abstracts
from .tables import json_lines

__all__ = ["MAX_ABSTRACTS", "Abstract", "Abstracts", "json_lines", "read_abstracts"]
