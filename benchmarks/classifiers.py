"""NNGE and IBL beside Debian's weka."""

import subprocess
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from markerlab.core.classifiers import IBL, NNGE
from markerlab.core.examples import load_example
from markerlab.core.readers import read_dataset
from markerlab.core.validation import compare
from threadpoolctl import threadpool_limits

from benchmarks import DATA

PEERS = {NNGE: "weka.classifiers.rules.NNge", IBL: "weka.classifiers.lazy.IB1"}


def ten_folds(classifier, values, codes):
    folds = np.arange(len(codes)) % 10
    return sum(
        np.sum(classifier().fit(values[~test], codes[~test]).predict(values[test]) == codes[test])
        for test in (folds == fold for fold in range(10))
    )


def weka(name, values, codes):
    header = [
        "@relation data",
        *(f"@attribute f{column} numeric" for column in range(values.shape[1])),
        f"@attribute class {{{','.join(f'c{code}' for code in np.unique(codes))}}}",
        "@data",
    ]
    rows = pd.DataFrame(values).assign(label=[f"c{code}" for code in codes])
    with tempfile.NamedTemporaryFile("w", suffix=".arff") as file:
        print(*header, rows.to_csv(header=False, index=False), sep="\n", file=file, flush=True)
        source = Path(__file__).with_name("WekaFolds.java")
        command = ["java", "-cp", "/usr/share/java/weka.jar", source, name, file.name]
        return subprocess.check_output(command, text=True).split()


def main(folder):
    mll = folder / "expression" / "mll"
    leukemia = load_example("leukemia")
    print(
        "| Data | Method | markerlab s | Weka s | Faster | Correct, ours and Weka's |\n|"
        + "---|" * 6
    )
    for data in (
        leukemia,
        read_dataset(mll / "mll_12582x72.tsv.gz", samples=mll / "mll_samples.tsv"),
    ):
        codes = pd.factorize(data.labels("class"))[0]
        for classifier, name in PEERS.items():
            run = partial(ten_folds, classifier, data.values, codes)
            ours = min(timeit.repeat(run, number=1, repeat=4)[1:])
            theirs, correct = weka(name, data.values, codes)
            print(
                f"| {data.name} | {classifier.__name__} | {ours:.3f} | {float(theirs):.2f} | "
                f"{float(theirs) / ours:.1f}x | {run()}, {correct} |"
            )
    seconds = timeit.timeit(lambda: compare(leukemia, "class").summary, number=1)
    print(f"\nThe default comparison on the leukemia example: {seconds:.1f} s")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(DATA)
