"""Panels chosen on all samples: the ones to look at, never the ones to score."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..dataset import Dataset, Floats
from ..estimator import class_means
from ..progress import Progress
from .classifier import GeneticClassifier
from .search import Evolution
from .settings import SearchSettings

SAME_PEAK = 0.002
"""Two m/z values this close, as a share of either, count as one peak."""


@dataclass(frozen=True)
class GeneticSettings:
    n_features: int = 20
    runs: int = 10
    search: SearchSettings = field(default_factory=SearchSettings)

    def classifier(self) -> GeneticClassifier:
        return GeneticClassifier(self.n_features, self.runs, search=self.search)


@dataclass(frozen=True, eq=False)
class Selection:
    fingerprint: str
    label: str
    settings: GeneticSettings
    seed: int
    classes: tuple[str, ...]
    means: Floats
    """Classes x features."""
    mz: Floats | None
    evolutions: tuple[Evolution, ...]
    """One for each run, the fittest first."""

    @property
    def axis(self) -> Floats:
        """Each feature's m/z or, without one, its position counted from 1."""
        return np.arange(1.0, self.means.shape[1] + 1) if self.mz is None else self.mz

    def panel(self, run: int) -> pd.DataFrame:
        """One run's features by column of the data, those that most runs agree on first.

        `runs` counts the runs that chose the feature, or for spectra a point of the same peak.
        `highest_in` is the class with the highest mean.
        """
        panels = np.array([evolution.panel for evolution in self.evolutions])
        chosen = panels[run]
        if self.mz is None:
            same = panels[:, :, None] == chosen
        else:
            same = np.isclose(self.mz[panels][:, :, None], self.mz[chosen], SAME_PEAK, atol=0)
        table = {
            "runs": same.any(axis=1).sum(axis=0),
            "highest_in": np.array(self.classes)[self.means[:, chosen].argmax(axis=0)],
        }
        return pd.DataFrame(table, chosen).sort_values("runs", ascending=False, kind="stable")


def select_panels(
    data: Dataset,
    label: str,
    settings: GeneticSettings,
    seed: int = 0,
    progress: Progress | None = None,
) -> Selection:
    """Runs the genetic algorithm on all samples of preprocessed data that have a class."""
    codes, classes = pd.factorize(data.labels(label), sort=True)
    values, codes = data.values[codes >= 0], codes[codes >= 0]
    fitted = (
        settings.classifier().set_params(random_state=seed, progress=progress).fit(values, codes)
    )
    return Selection(
        data.fingerprint,
        label,
        settings,
        seed,
        tuple(classes),
        class_means(values, codes),
        data.mz,
        tuple(sorted(fitted.evolutions_, key=lambda evolution: evolution.best.min())),
    )
