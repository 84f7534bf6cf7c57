"""Findings on clusters."""

import pandas as pd

from ...clustering import Cut
from ...text import series


def clustering_finding(cut: Cut, labels: "pd.Series[str]") -> str:
    sizes = cut.sizes
    finding = (
        f"The tree splits into {len(sizes)} clusters, of {series(map(str, sizes), 12)} samples."
    )
    if sizes.max() >= 0.9 * sizes.sum():
        finding += " This cut only sets a few samples apart from the rest."
    if labels.nunique() < 2:
        return finding
    index = cut.agreement(labels)
    degree = "closely" if index >= 0.75 else "partly" if index >= 0.2 else "hardly at all"
    return (
        f"{finding} They follow the classes {degree}: the adjusted Rand index is {index:.2f}, "
        "where 1 is the same grouping and 0 is chance."
    )
