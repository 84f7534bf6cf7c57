"""Splitting a text into sentences."""

import re
from collections.abc import Iterator

Span = tuple[int, int]
"""Where something starts and ends in a text. The end is exclusive."""

_LONGEST_SENTENCE = 2000
_WRAPPED_LINE = range(40, 131)
_UNWRAPPED_LINE = re.compile(r"[^\n\r]{131}")

_BREAK = re.compile(r"""[.!?\n\r](?:(?<=[\n\r])\s*|["')\]\u2019\u201d]*\s+)""")
_ABBREVIATIONS = {
    *("e.g", "i.e", "i.v", "i.p", "i.m", "s.c", "U.S", "vs", "cf", "ca", "al", "approx", "resp"),
    *("sp", "spp", "subsp", "var", "Fig", "Figs", "fig", "figs", "Ref", "Refs", "ref", "refs"),
    *("No", "no", "Dr", "Drs", "Prof", "St", "Inc", "Ltd"),
}
# Sentences also open with names such as p53, mTOR, c-Myc or a Greek letter.
_LOWER_CASE_WORD = re.compile(r"[(\[]?[a-z]+(?![\w-])|[a-z]{2,}(?:-[a-z]+)+(?![\w-])|[,;:)]")


def split_sentences(text: str) -> list[Span]:
    """The sentences of `text`, without the space around them.

    A line break ends a sentence too, unless the lines around it are as long as wrapped ones.
    """
    spans = []
    start = 0
    for end in (*_breaks(text), len(text)):
        piece = text[start:end].lstrip()
        start = end - len(piece)
        stop = start + len(piece.rstrip())
        while stop - start > _LONGEST_SENTENCE:
            limit = start + _LONGEST_SENTENCE
            space = text.rfind(" ", start + 1, limit)
            cut = space if space > 0 else limit
            spans.append((start, start + len(text[start:cut].rstrip())))
            start = cut
            while text[start].isspace():
                start += 1
        if stop > start:
            spans.append((start, stop))
        start = end
    return spans


def _breaks(text: str) -> Iterator[int]:
    line_start = 0
    for found in _BREAK.finditer(text):
        start, end = found.span()
        gap = found[0]
        if line_ends := gap != ". " and (gap.count("\n") or gap.count("\r")):
            wrapped = line_ends == 1 and start - line_start in _WRAPPED_LINE
            wrapped = wrapped and not _UNWRAPPED_LINE.match(text, end)
            line_start = end
            if not wrapped:
                yield end
                continue
        if not (
            gap[0].isspace()
            or _LOWER_CASE_WORD.match(text, end)
            or _ends_abbreviation(text[max(0, start - 8) : start])
        ):
            yield end


def _ends_abbreviation(text: str) -> bool:
    words = text.rsplit(None, 1)
    return bool(words) and words[-1].lstrip("([") in _ABBREVIATIONS
