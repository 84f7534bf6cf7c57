"""Linkage beside SciPy and fastcluster, and how well each way of clustering finds known classes."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
from markerlab.core.clustering import cut_tree, linkage
from markerlab.core.examples import load_example
from markerlab.core.expression import Preprocessor, most_variable
from markerlab.core.readers import read_dataset
from scipy.cluster import hierarchy
from threadpoolctl import threadpool_limits

from benchmarks import DATA


def one_context(values):
    ranks = (-np.corrcoef(values)).argsort(axis=1).argsort(axis=1) + 1
    return linkage(np.maximum((len(values) + 1) / 2 - ranks, 0), "cosine")


CLUSTERINGS = {
    "Context rank, average (default)": linkage,
    "Correlation, average": lambda values: linkage(values, "correlation"),
    "The same, genes centred first": lambda values: linkage(values - values.mean(0), "correlation"),
    "Euclidean, Ward": lambda values: linkage(values, "euclidean", "ward"),
    "Context rank on one gene count and the nearer half": one_context,
}


def tasks(folder):
    """Each task's data and class column."""
    golub, mll = folder / "expression" / "golub", folder / "expression" / "mll"
    parts = [golub / f"data_set_ALL_AML_{part}.csv.gz" for part in ("train", "independent")]
    return {
        "Leukemia, 7,129 probes": (read_dataset(*parts, samples=golub / "actual.csv"), "class"),
        "Leukemia, 3 subtypes": (load_example("leukemia"), "subtype"),
        "Colon": (load_example("colon"), "class"),
        "MLL": (
            read_dataset(mll / "mll_12582x72.tsv.gz", samples=mll / "mll_samples.tsv"),
            "class",
        ),
    }


def rand_index(data, column, cluster):
    """The mean over four counts of the most variable genes, with a cluster for each class."""
    values, labels = Preprocessor().fit_transform(data.values), data.labels(column)
    trees = (cluster(values[:, most_variable(values, count)]) for count in (250, 500, 1000, 2000))
    return np.mean([cut_tree(tree, labels.nunique()).agreement(labels) for tree in trees])


def timed(work, repeats=3):
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def speeds(genes):
    import fastcluster

    row("7,129 x 72", "markerlab", "SciPy", "fastcluster", "Largest gap in height", heading=True)
    for distance, method in [
        ("correlation", "average"),
        ("cosine", "average"),
        ("correlation", "complete"),
        ("euclidean", "average"),
        ("euclidean", "ward"),
    ]:
        ours, tree = timed(partial(linkage, genes, distance, method))
        scipy, expected = timed(partial(hierarchy.linkage, genes, method, distance), 2)
        fast, _ = timed(partial(fastcluster.linkage, genes, method, distance), 2)
        gap = np.abs(tree[:, 2] - expected[:, 2]).max() / expected[-1, 2]
        peers = (f"{seconds:.2f} s ({seconds / ours:.1f}x)" for seconds in (scipy, fast))
        row(f"{distance}, {method}", f"{ours:.2f} s", *peers, f"{gap:.0e}")


def long_list():
    """Seconds and the process's peak megabytes for 30,000 genes in 40 modules."""
    rng = np.random.default_rng(0)
    genes = rng.normal(size=(40, 72))[rng.integers(40, size=30_000)] + rng.normal(size=(30_000, 72))
    with threadpool_limits(1):
        seconds, _ = timed(partial(linkage, genes, "correlation"), 1)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def row(*cells, heading=False):
    text = f"| {' | '.join(cells)} |"
    print(f"\n{text}\n{'|---' * len(cells)}|" if heading else text, flush=True)


if __name__ == "__main__":
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        print(
            "30,000 x 72: {:.1f} s, {:.0f} MB at the peak".format(*fresh.submit(long_list).result())
        )
    studies = tasks(DATA)
    with threadpool_limits(1):
        speeds(np.ascontiguousarray(studies["Leukemia, 7,129 probes"][0].values.T))
        row("Adjusted Rand index", *studies, "Mean", heading=True)
        for name, cluster in CLUSTERINGS.items():
            scores = [rand_index(*task, cluster) for task in studies.values()]
            row(name, *(f"{score:.3f}" for score in (*scores, np.mean(scores))))
