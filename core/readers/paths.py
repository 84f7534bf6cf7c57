"""The names by which a sample sheet may refer to a spectrum whose id is a path."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

_ENDING = re.compile(
    r"(?i)(/\d+/\d*S(Lin|Ref))?(/fid)?$|\.(txt|csv|tsv|dat|asc|xy|mzml|mzxml|xml)(\.gz)?(?=#\d+$|$)"
)
_REPLICATE = re.compile(r"(?i)(.*\d[^/]*?)[-_. ]?(?<![a-z])rep(licate)?[-_. ]?\d+")


def is_path(name: str) -> bool:
    return _ENDING.sub("", name) != name


def path_parts(name: str) -> list[str]:
    """The folders, then the spectrum's own name: a file without its ending, or a Bruker spot."""
    return _ENDING.sub("", name.replace("\\", "/")).split("/")


def short_names(ids: Sequence[str]) -> Iterator[list[str]]:
    """Ways to name them all: by any stretch of the path, or without a replicate's number."""
    paths = [path_parts(name) for name in ids]
    depth = max(map(len, paths))
    for length in range(depth, 0, -1):
        yield ["/".join(path[-length:]) for path in paths]
    for start in range(len(shared_folders(ids)), depth - 1):
        for end in range(start + 1, depth):
            yield ["/".join(path[start:end]) for path in paths]
    yield [re.sub(r"(?i)(#\d+|[-_. ](r|rep|replicate)?(\d\d?|[a-d]))$", "", p[-1]) for p in paths]


def without_shared_folders(names: Sequence[str]) -> list[str]:
    shared = len(shared_folders(names))
    return ["/".join(path_parts(name)[shared:]) for name in names]


def shared_folders(names: Sequence[str]) -> list[str]:
    levels = zip(*(path_parts(name)[:-1] for name in names), strict=False)
    return [level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels)]


def replicated_names(ids: Sequence[str]) -> list[str]:
    """`P7` for `P7_rep2.txt`, and any other id as it is.

    `P_1` and `P_2` may be two patients, and so may `control_rep1` and `control_rep2`.
    """
    found = [_REPLICATE.fullmatch("/".join(path_parts(name))) for name in ids]
    return [match[1] if match else name for match, name in zip(found, ids, strict=True)]
