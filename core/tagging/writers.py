"""Tagged texts as BIO or PubTator."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from .corpus import Mention
from .sentences import split_sentences

_WORD = re.compile(r"\w+(?:[-/.,:'+]\w+)*|\S")
_LINE_BREAKS = dict.fromkeys(map(ord, "\t\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029"), " ")


def to_bio(texts: Sequence[str], mentions: Sequence[Sequence[Mention]]) -> str:
    """A word and `B-GENE`, `I-GENE` or `O` on each line, and an empty line after each sentence.

    Of two mentions that overlap, the first is written.
    """
    return "".join(
        line for text, found in zip(texts, mentions, strict=True) for line in _lines(text, found)
    )


def to_pubtator(
    texts: Sequence[str],
    mentions: Sequence[Sequence[Mention]],
    ids: Sequence[str] | None = None,
    *,
    title_lengths: Sequence[int] | None = None,
    identifiers: Sequence[Sequence[str]] | None = None,
) -> str:
    """PubTator records, numbered from 1 unless there are `ids`.

    A text is a title of `title_lengths` characters, one space and an abstract. Without them, the
    first sentence is the title. `identifiers` has a gene id, or "", for each mention.
    """
    lines = []
    for number, (written, found) in enumerate(zip(texts, mentions, strict=True)):
        name = re.sub(r"[\s|]", "_", ids[number]) if ids else str(number + 1)
        text = written.translate(_LINE_BREAKS)
        if title_lengths:
            cut = title_lengths[number]
        else:
            cut = next((end for _, end in split_sentences(written)), 0)
        if text[cut : cut + 1] != " ":
            cut = len(text)  # PubTator counts one space after the title, so there must be one
        lines += [f"{name}|t|{text[:cut]}", f"{name}|a|{text[cut + 1 :]}"]
        genes = identifiers[number] if identifiers else [""] * len(found)
        for (start, end, _), gene in zip(found, genes, strict=True):
            lines.append(f"{name}\t{start}\t{end}\t{text[start:end]}\tGene\t{gene or '-'}")
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def _lines(text: str, mentions: Sequence[Mention]) -> Iterator[str]:
    breaks = [end for _, end in split_sentences(text)]
    position, open_sentence = 0, False
    for start, end, _ in (*sorted(mentions), Mention(len(text), len(text), 0)):
        if start < position:
            continue
        for cut in (*breaks[bisect_left(breaks, position) : bisect_left(breaks, start + 1)], None):
            for word in _WORD.findall(text, position, cut or start):
                open_sentence = True
                yield f"{word}\tO\n"
            if cut and open_sentence:
                open_sentence = False
                yield "\n"
            position = cut or end
        for index, word in enumerate(_WORD.findall(text, start, end)):
            open_sentence = True
            yield f"{word}\t{'I' if index else 'B'}-GENE\n"
