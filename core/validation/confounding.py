"""Whether the classes were measured in different batches."""

from dataclasses import dataclass

import pandas as pd
from scipy.stats.contingency import association, chi2_contingency


@dataclass(frozen=True, eq=False)
class Confounding:
    counts: pd.DataFrame
    """Samples, with a row for each batch and a column for each class."""
    strength: float
    """Cramér's V: 0 if every batch has the same mix of classes, 1 if one gives away the other."""
    p_value: float

    @property
    def is_complete(self) -> bool:
        """No batch holds two classes, so nothing can tell a class effect from a batch effect."""
        return self.strength > 0 and bool(((self.counts > 0).sum(axis=1) == 1).all())

    @property
    def is_present(self) -> bool:
        return self.is_complete or (self.strength >= 0.3 and self.p_value < 0.05)


def confounding(classes: "pd.Series[str]", batches: "pd.Series[str]") -> Confounding:
    """Samples that lack a class or a batch are not counted."""
    counts = pd.crosstab(batches.to_numpy(), classes.to_numpy())
    if min(counts.shape) < 2:
        return Confounding(counts, 0.0, 1.0)
    table = counts.to_numpy()
    return Confounding(counts, float(association(table)), float(chi2_contingency(table).pvalue))
