"""Rules that look at a whole text: brackets, abbreviations, and names that recur."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from .corpus import Mention

_SHORT_FORM = re.compile(r"\((?<=\s\()([^\W_][\w/ -]{1,11}?)(?:\)|[;,]\s)")
_VARIANT_ID = re.compile(r"rs\d{3,}")
_LONGEST_LONG_FORM = 120
_SURE = 0.85


def reconcile(text: str, mentions: list[Mention]) -> list[Mention]:
    """`mentions`, in order, with each abbreviation and each symbol treated alike throughout."""
    mentions = [mention for mention in mentions if _may_be_name(text[mention.start : mention.end])]
    if not mentions:
        return mentions
    by_name: dict[str, list[float]] = {}
    for start, end, probability in mentions:
        by_name.setdefault(text[start:end], []).append(probability)
    genes = {
        name: sum(chances) / len(chances) for name, chances in by_name.items() if _is_symbol(name)
    }
    refuted = set()
    for start, end, short_form in definitions(text):
        before = bisect_left(mentions, (end,))
        long_form = mentions[before - 1] if before else None
        if long_form and long_form.end == end:
            genes[short_form] = long_form.probability
        elif (not long_form or long_form.end <= start) and not any(
            mention.start <= end + 2 and mention.probability > _SURE
            for mention in mentions[before : before + 1]
        ):
            refuted.add(short_form)

    kept = [mention for mention in mentions if text[mention.start : mention.end] not in refuted]
    taken = bytearray(len(text))
    for start, end, _ in kept:
        taken[start:end] = b"\1" * (end - start)
    for name in sorted(genes.keys() - refuted, key=lambda name: (-len(name), name)):
        for start in _occurrences(text, name):
            end = start + len(name)
            if taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * len(name)
                kept.append(Mention(start, end, genes[name]))
    return sorted(kept)


def _may_be_name(name: str) -> bool:
    balanced = name.count("(") == name.count(")") and name.count("[") == name.count("]")
    return balanced and not _VARIANT_ID.fullmatch(name)


def _is_symbol(name: str) -> bool:
    """Whether a name is spelt as no ordinary word is."""
    return len(name) > 2 and name[0].isalpha() and not (name[1:].islower() and name.isalpha())


def definitions(text: str) -> Iterator[tuple[int, int, str]]:
    """Where long forms start and end, with their short forms (Schwartz and Hearst 2003)."""
    for found in _SHORT_FORM.finditer(text):
        short_form, end = found[1], found.start() - 1
        if short_form.islower() and short_form.isalpha():
            continue
        letters = [letter for letter in short_form.lower() if letter.isalnum()]
        before = text[max(0, end - _LONGEST_LONG_FORM) : end].lower()
        position = len(before)
        for letter in reversed(letters):
            position = before.rfind(letter, 0, max(position, 0))
        while position > 0 and before[position - 1].isalnum():
            position = before.rfind(letters[0], 0, position)
        spaces = before.count(" ", position)
        if position >= 0 and spaces < min(len(letters) + 5, 2 * len(letters)):
            yield end - len(before) + position, end, short_form


def _occurrences(text: str, name: str) -> Iterator[int]:
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            yield start
        start = text.find(name, end)
