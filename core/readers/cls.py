"""GenePattern's CLS: the classes of the samples, in the order of the table."""

import re

import pandas as pd

from ..dataset import CLASS
from ..text import listed
from .gct import check_count
from .source import Source
from .table import frame


def recognises(lines: list[str]) -> bool:
    has_counts = re.fullmatch(r"\s*\d+\s+\d+\s+1\s*", lines[0])
    is_short = sum(bool(line.strip()) for line in lines[:3]) < 3
    return lines[0].strip() == "#numeric" or bool(has_counts and (is_short or "#" in lines[1]))


def read(source: Source) -> pd.DataFrame:
    """One numbered row a sample."""
    if source.lines[0].startswith("#"):
        raise source.error("it holds a continuous trait. Give a CLS file of classes.")
    counts, *rest = filter(str.strip, source.lines)
    n_samples, n_classes, _ = map(int, counts.split())
    names = "".join(rest[:1]).strip().removeprefix("#").split()
    labels = " ".join(rest[1:]).split()
    check_count(source, "samples", n_samples, len(labels))
    check_count(source, "classes", n_classes, len(names))
    used = list(dict.fromkeys(labels))
    codes = [str(code) for code in range(n_classes)]
    if set(used) <= set(names):
        meaning = {name: name for name in names}
    elif set(used) <= set(codes):
        meaning = dict(zip(codes, names, strict=True))
        if used[0] != "0":
            source.note(f"Code 0 was taken to be '{names[0]}', although it does not come first.")
    elif len(used) == n_classes:
        meaning = dict(zip(used, names, strict=True))
        pairs = listed(f"{label} = {name}" for label, name in meaning.items())
        source.note(f"The labels were given the class names in order of appearance: {pairs}.")
    else:
        raise source.error(
            f"row 2 names the classes {listed(names)}, but the labels are {listed(used)}. "
            "Label each sample with a class name, or with its number counted from 0."
        )
    return frame(n_samples, {CLASS: [meaning[label] for label in labels]})
