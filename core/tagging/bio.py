"""BIO files: a word and its label on each line, and an empty line after each sentence."""

from collections.abc import Sequence

from .sentences import Span

_NO_SPACE_BEFORE = {*".,;:!?%)]}-/'", "'s"}
_NO_SPACE_AFTER = {*"([{-/"}


def join_words(words: Sequence[str]) -> tuple[str, list[Span]]:
    """Words as they were most likely written, and where each then lies."""
    text, spans, previous = "", [], ""
    for word in words:
        if text and word not in _NO_SPACE_BEFORE and previous not in _NO_SPACE_AFTER:
            text += " "
        spans.append((len(text), len(text) + len(word)))
        text, previous = text + word, word
    return text, spans
