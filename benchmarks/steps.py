"""The time of each step that the pages run, on the leukemia example and on a far larger table."""

import time

import numpy as np
import pandas as pd
from markerlab.core.clustering import ClusterSettings
from markerlab.core.dataset import Dataset
from markerlab.core.examples import load_example
from markerlab.core.genes import GeneDictionary
from markerlab.core.genes.dictionary import bundled_rows
from markerlab.core.genetic import GeneticSettings
from markerlab.core.validation import Design
from markerlab.core.workspace import Cache, Study
from markerlab.core.workspace.steps import accuracy as accuracy_steps
from markerlab.core.workspace.steps import clustering as clustering_steps
from markerlab.core.workspace.steps import data as data_steps
from markerlab.core.workspace.steps import genes as genes_steps
from markerlab.core.workspace.steps import genetic as genetic_steps
from threadpoolctl import threadpool_limits


def large_table(samples=500, features=40_000):
    rng = np.random.default_rng(0)
    symbols = [row["symbol"] for row in bundled_rows("human_genes.tsv.gz")][:features]
    classes = np.arange(samples) % 2
    logs = rng.normal(6, 1.5, features) + rng.normal(0, 0.5, (samples, features))
    logs[:, :200] += 0.3 * classes[:, None]
    return Dataset(
        np.exp(logs), pd.DataFrame({"class": classes}), pd.DataFrame(index=symbols), "Large"
    )


def time_steps(data):
    study, cache, design = Study.of(data), Cache(2**33), Design("class", repeats=1)
    prepared = (cache, data, study.preparation)
    work = {
        "Prepare": lambda: data_steps.prepared(*prepared),
        "Match genes": lambda: data_steps.probe_index(cache, data),
        "First search": lambda: genes_steps.search(cache, data, "MKRN3", "cosine"),
        "Next search": lambda: genes_steps.search(cache, data, "cystatin", "cosine"),
        "Quality": lambda: data_steps.quality(*prepared),
        "Near-duplicates": lambda: data_steps.near_duplicates(cache, data),
        "Cluster and draw": lambda: clustering_steps.heatmap(cache, study, ClusterSettings(), 2),
        "Another cut": lambda: clustering_steps.heatmap(cache, study, ClusterSettings(), 3),
        "Plan folds": lambda: accuracy_steps.fold_plan(cache, data, design),
        **{
            f"{method}, 10 folds": lambda method=method: accuracy_steps.predictions(
                *prepared, design, method
            )
            for method in ("RBHCA", "NNGE", "IBL", "SVM", "Majority")
        },
        "GA, 10 runs": lambda: genetic_steps.panels(*prepared, "class", GeneticSettings(), 0),
    }
    seconds = {}
    for name, run in work.items():
        start = time.perf_counter()
        run()
        seconds[name] = time.perf_counter() - start
    return seconds


if __name__ == "__main__":
    GeneDictionary.default()  # The server loads it at start-up.
    with threadpool_limits(1):
        tables = (load_example("leukemia"), large_table())
        times = {"{} x {}".format(*data.values.shape): time_steps(data) for data in tables}
    print(pd.DataFrame(times).round(2).to_string())
