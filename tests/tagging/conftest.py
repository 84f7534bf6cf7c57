import pytest

from core.tagging import Mention, Sentence, Tagger
from core.tagging.biocreative import read_biocreative


@pytest.fixture(scope="session")
def names():
    """The names that a tagger, by default the bundled one, finds in a text."""

    def find(text, tagger=None):
        return [text[m.start : m.end] for m in (tagger or Tagger.default()).tag([text])[0]]

    return find


@pytest.fixture(scope="session")
def marked():
    """A sentence from a text with its mentions in braces."""

    def make(text):
        pieces = text.replace("}", "{").split("{")
        ends = [len("".join(pieces[: count + 1])) for count in range(len(pieces))]
        return Sentence("".join(pieces), tuple(zip(ends[::2], ends[1::2], strict=False)))

    return make


@pytest.fixture(scope="session")
def as_mentions():
    return lambda spans: [Mention(start, end, 0.9) for start, end in spans]


@pytest.fixture(scope="session")
def bc2gm_test(shared):
    return read_biocreative(shared / "text" / "bc2gm" / "test")
