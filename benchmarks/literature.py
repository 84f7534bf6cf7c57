"""Retrieval quality and speed of the literature index, beside bm25s.

The rules were developed on the queries whose symbol has an even first byte of SHA-256. The other
half is held out.
"""

import csv
import gzip
import hashlib
import json
import resource
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import bm25s
import numpy as np
from markerlab.core.genes import GeneDictionary
from markerlab.core.literature import Index, RankSettings
from markerlab.core.readers.abstracts import Abstract, read_abstracts

from benchmarks import DATA

DISCOUNTS = 1 / np.log2(np.arange(2, 12))
Search = Callable[[str], list[str]]


def bm25(abstracts: Sequence[Abstract]) -> Callable[[str, bool], list[str]]:
    model = bm25s.BM25()
    texts = [abstract.passage for abstract in abstracts]
    model.index(bm25s.tokenize(texts, show_progress=False), show_progress=False)

    def search(symbol: str, aliases: bool) -> list[str]:
        genes = GeneDictionary.default().lookup(symbol)[: int(aliases)]
        names = [symbol, *(name for gene in genes for name in gene.former_symbols + gene.aliases)]
        words = bm25s.tokenize(" ".join(names), return_ids=False, show_progress=False)
        found, scores = model.retrieve(words, k=10, show_progress=False)
        return [abstracts[number].id for number in found[0][scores[0] > 0]]

    return search


def ours(index: Index, ranking: str) -> Search:
    settings = RankSettings(ranking=ranking)
    return lambda symbol: [hit.id for hit in index.search(symbol, settings=settings)]


def relevant(path: Path) -> dict[str, set[str]]:
    pmids = defaultdict(set)
    with path.open() as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            pmids[row["symbol"]].add(row["pmid"])
    return pmids


def ndcg(search: Search, queries: dict[str, set[str]]) -> str:
    """Of all the queries, and of the held-out half."""
    scores = np.array(
        [
            sum(d for d, pmid in zip(DISCOUNTS, search(symbol), strict=False) if pmid in pmids)
            / DISCOUNTS[: len(pmids)].sum()
            for symbol, pmids in queries.items()
        ]
    )
    held_out = [hashlib.sha256(symbol.encode()).digest()[0] % 2 == 1 for symbol in queries]
    return f"{scores.mean():.3f} | {scores[held_out].mean():.3f}"


def quality(folder: Path) -> None:
    everything = read_abstracts(folder / "abstracts.jsonl.gz")
    with gzip.open(folder / "abstracts.jsonl.gz") as lines:
        human = {row["pmid"] for row in map(json.loads, lines) if row["human_pool"]}
    pools = {"human": [a for a in everything if a.pmid in human], "all": list(everything)}
    cells = defaultdict(list)
    for pool, abstracts in pools.items():
        index, peer = Index(abstracts), bm25(abstracts)
        for name, search in {
            "markerlab": ours(index, "evidence"),
            "markerlab, as published": ours(index, "published"),
            "bm25s, symbol and aliases": partial(peer, aliases=True),
            "bm25s, symbol": partial(peer, aliases=False),
        }.items():
            cells[name].append(ndcg(search, relevant(folder / f"relevant_{pool}.tsv")))
    print("| nDCG@10 | Human pool | Held-out half | All species | Held-out half |")
    print("|---|---|---|---|---|")
    for name, row in cells.items():
        print(f"| {name} | {' | '.join(row)} |")


def time_one(name: str, build: Callable[[], Callable[[str], object]], queries: list[str]) -> None:
    start, processor = time.perf_counter(), time.process_time()
    search = build()
    seconds = f"{time.perf_counter() - start:.1f} | {time.process_time() - processor:.1f}"
    times = []
    for query in queries:
        start = time.perf_counter()
        search(query)
        times.append(1000 * (time.perf_counter() - start))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"| {name} | {seconds} | {np.median(times):.1f} | {max(times):.1f} | {peak:.2f} |")


def speed(folder: Path, copies: int) -> None:
    """It runs first, so that loading the dictionary and the tagger is counted."""
    path = folder / "abstracts_2021.jsonl.gz"
    abstracts = read_abstracts(path)
    symbols = list(relevant(folder / "retrieval" / "relevant_all.tsv"))
    queries = [*symbols, *(f"{s} cancer patients" for s in symbols[:50]), ", ".join(symbols[:50])]
    print("| Abstracts | Index, s | CPU, s | Median query, ms | Slowest, ms | Peak so far, GB |")
    print("|---|---|---|---|---|---|")
    time_one(f"{len(abstracts):,}, markerlab", lambda: Index(abstracts).search, queries)
    time_one(f"{len(abstracts):,}, bm25s", lambda: partial(bm25(abstracts), aliases=True), queries)
    if copies > 1:  # Each copy is read anew, so that no text is shared in memory.
        many = [replace(a, id=f"{a.id}-{n}") for n in range(copies) for a in read_abstracts(path)]
        time_one(f"{len(many):,}, markerlab", lambda: Index(many).search, queries)


def main() -> None:
    speed(DATA / "text", copies=10)
    print()
    quality(DATA / "text" / "retrieval")


if __name__ == "__main__":
    main()
