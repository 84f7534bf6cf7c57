"""One GA run on 216 x 15,000 spectra, against PyGAD with a scikit-learn LDA fitness."""

import time

import numpy as np
import pygad
from markerlab.core.examples import load_example
from markerlab.core.genetic import GeneticClassifier, SearchSettings
from markerlab.core.spectra import Processing
from markerlab.core.validation import FoldInput
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from threadpoolctl import threadpool_limits

SETTINGS = SearchSettings()
PANEL, SEEDS = 20, range(5)


def run_markerlab(values, codes, seed):
    model = GeneticClassifier(PANEL, runs=1, random_state=seed).fit(values, codes)
    return model.evolutions_[0].best.min()


def run_pygad(values, codes, seed):
    def fitness(_ga, panel, _index):
        chosen = values[:, panel]
        posteriors = LinearDiscriminantAnalysis().fit(chosen, codes).predict_proba(chosen)
        error = np.mean(posteriors.argmax(axis=1) != codes)
        return -(100 * error + 1 - posteriors.max(axis=1).mean())

    last = values.shape[1] - 1
    # PyGAD has no rank-scaled universal sampling or shrinking mutation: these are its nearest.
    # It is spared the cost of keeping a panel's features distinct.
    search = pygad.GA(
        num_generations=SETTINGS.generations,
        sol_per_pop=SETTINGS.population,
        num_parents_mating=SETTINGS.population,
        num_genes=PANEL,
        gene_type=int,
        init_range_low=0,
        init_range_high=last,
        fitness_func=fitness,
        parent_selection_type="rank",
        keep_elitism=SETTINGS.elite,
        crossover_type="uniform",
        crossover_probability=SETTINGS.crossover,
        mutation_num_genes=1,
        mutation_by_replacement=True,
        random_mutation_min_val=0,
        random_mutation_max_val=last,
        random_seed=seed,
        suppress_warnings=True,
    )
    search.run()
    return -max(search.last_generation_fitness)


def main():
    data = FoldInput.of(load_example("simulated"), Processing(output="grid")).data
    codes = (data.labels("class") == "cancer").to_numpy(int)
    results = {run_markerlab: [], run_pygad: []}
    for seed in SEEDS:
        for run, rows in results.items():
            start = time.perf_counter()
            fitness = run(data.values, codes, seed)
            rows.append((time.perf_counter() - start, fitness))
    ours, theirs = (np.median(rows, axis=0) for rows in results.values())
    print("| One run | Seconds | Best fitness |\n|---|---|---|")
    print("| markerlab | {:.3f} | {:.2f} |".format(*ours))
    print("| PyGAD | {:.3f} | {:.2f} |".format(*theirs))
    print(f"\n{theirs[0] / ours[0]:.0f}x faster")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
