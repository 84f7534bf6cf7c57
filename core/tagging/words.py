"""Putting a sentence back together from a corpus that has split it into words."""

from collections.abc import Sequence

from .sentences import Span

_NO_SPACE_BEFORE = {*".,;:!?%)]}-/'", "'s"}
_NO_SPACE_AFTER = {*"([{-/"}


def join_words(words: Sequence[str]) -> tuple[str, list[Span]]:
    """Words as they were most likely written, and where each then lies."""
    pieces, spans, length = [], [], 0
    for before, word in zip(["(", *words], words, strict=False):
        pieces.append(word if word in _NO_SPACE_BEFORE or before in _NO_SPACE_AFTER else f" {word}")
        length += len(pieces[-1])
        spans.append((length - len(word), length))
    return "".join(pieces), spans
