"""Short passages of textbook facts, written for this app so that a search works offline."""

from functools import cache

from ..data import FOLDER
from ..readers.abstracts import Abstract, Abstracts, read_abstracts

EXAMPLE_LABEL = "Example passage written for this app, not a publication"


@cache
def example_passages() -> Abstracts:
    return read_abstracts(FOLDER / "example_passages.jsonl")


def is_example(abstract: Abstract) -> bool:
    return abstract.id.startswith("markerlab-example-")
