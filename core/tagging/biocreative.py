"""The gene mention corpora of BioCreative I and II, in the layout in which they are published."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..readers.source import Source
from .corpus import Sentence
from .words import join_words

_TAGGED = "TAGGED_GENE_CORPUS*"
# One published line lacks its second bar.
_MENTION = re.compile(r"([^|]+)\|(\d+) (\d+)")


def read_biocreative(folder: Path) -> list[Sentence]:
    """A folder with `*.in` and `GENE.eval` (II), or `TAGGED_GENE_CORPUS` and `Gold.format` (I)."""
    tokenised = any(folder.glob(_TAGGED))
    names = ("Gold.format*", "Correct.Data*") if tokenised else ("GENE.eval*", "ALTGENE.eval*")
    source = _opened(folder, _TAGGED if tokenised else "*.in*")
    gold = _ranges(_opened(folder, names[0]))
    others = _ranges(_opened(folder, names[1])) if any(folder.glob(names[1])) else {}
    sentences = []
    for line in filter(str.strip, source.lines):
        name, _, text = line.partition(" ")
        if tokenised:
            # On a gene's words the tag is the answer, so no tag is kept.
            text, units = join_words([word for word, _ in _words(text)])
        else:
            units = [(at, at + 1) for at, character in enumerate(text) if not character.isspace()]
        ranges = (gold.get(name, set()), others.get(name, set()))
        if any(not 0 <= first <= last < len(units) for group in ranges for first, last in group):
            raise source.error(f"a mention lies outside sentence {name}. Check its offsets.")
        mentions, alternatives = (
            tuple((units[first][0], units[last][1]) for first, last in sorted(group))
            for group in ranges
        )
        sentences.append(Sentence(text, mentions, alternatives, name))
    return sentences


def read_tagged_words(path: Path) -> list[tuple[str, str]]:
    """The words and tags of a file of `word/TAG` items."""
    source = Source(path)
    words = [pair for line in source.lines for pair in _words(line)]
    if not any(tag.startswith("NN") for _, tag in words):
        raise source.error("it has no words with Penn Treebank tags, as in 'the/DT gene/NN'.")
    return words


def _words(line: str) -> Iterator[tuple[str, str]]:
    for item in line.split():
        word, _, tag = item.rpartition("/")
        yield (word, tag) if word else (item, "")


def _opened(folder: Path, pattern: str) -> Source:
    paths = sorted(folder.glob(pattern))
    if len(paths) != 1:
        raise InputError(
            f"{folder}: it has {len(paths)} files named {pattern}, and a BioCreative folder has "
            "one. Name the folder of one part of the corpus, such as 'train', or a BIO file."
        )
    return Source(paths[0])


def _ranges(source: Source) -> dict[str, set[tuple[int, int]]]:
    ranges = defaultdict(set)
    for number, line in enumerate(source.lines, 1):
        if line.strip():
            if not (found := _MENTION.match(line)):
                raise source.error(f"line {number} is not 'id|start end|text'. Correct it.")
            ranges[found[1]].add((int(found[2]), int(found[3])))
    return ranges
