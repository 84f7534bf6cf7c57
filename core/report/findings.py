"""What a result means, in a plain sentence or two. The sentences are text, not Markdown."""

from collections.abc import Iterable

import pandas as pd

from ..clustering import Cut
from ..genes import SearchResult
from ..text import counted
from ..validation import Comparison, FoldPlan


def search_finding(result: SearchResult) -> str:
    hits = result.hits
    if not result.genes:
        if hits.empty:
            return f"Nothing in this data resembles “{result.keyword}”."
        return f"The nearest match to “{result.keyword}” is probe {hits['probe'].iloc[0]}."

    (gene, kind), *others = result.genes.items()
    probes = hits.loc[hits["gene"] == gene.symbol, "probe"]
    sentences = [f"“{result.keyword}” is {kind.phrase} of {gene.symbol} ({gene.name})."]
    if probes.empty:
        sentences.append(f"No probe here is known to measure {gene.symbol}.")
    else:
        sentences.append(f"It is measured by {_series(probes)}.")
    if others:
        sentences.append(f"The name is also used for {_series(g.symbol for g, _ in others)}.")
    return " ".join(sentences)


def clustering_finding(cut: Cut, labels: "pd.Series[str]") -> str:
    sizes = cut.sizes
    finding = (
        f"The tree splits into {len(sizes)} clusters, of {_series(map(str, sizes), 12)} samples."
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


def accuracy_finding(comparison: Comparison) -> str:
    """The first method's accuracy with its interval, then the others'."""
    summary = comparison.summary
    first, *others = summary.index.drop("Majority", errors="ignore").tolist() or ["Majority"]
    accuracy, low, high = (summary[f"accuracy{end}"] for end in ("", "_low", "_high"))
    finding = (
        f"{first} classifies {accuracy[first]:.0%} of held-out samples correctly "
        f"(95% interval {low[first]:.0%} to {high[first]:.0%})"
    )
    if others:
        finding += f", against {_series(f'{accuracy[name]:.0%} for {name}' for name in others)}"
    finding += "."
    if "Majority" in summary.index and first != "Majority":
        finding += f" Always answering the commonest class gives {accuracy['Majority']:.0%}"
        finding += (
            ", which it does not clearly beat." if low[first] <= accuracy["Majority"] else "."
        )
    return finding


def folds_finding(plan: FoldPlan) -> str:
    samples = len(plan.rows)
    design = (
        f"{plan.folds}-fold cross-validation of {counted(samples, 'sample')}, "
        f"{counted(len(plan.assignments), 'repeat')}. Preprocessing and feature selection are "
        "learnt inside each fold."
    )
    if plan.group:
        kept = f"The samples of each of the {plan.patient_count:,} patients stay in one fold."
    elif plan.patient_count < samples:
        kept = (
            "No patient column is chosen, so near-duplicate samples stay in one fold, and the "
            f"samples count as {counted(plan.patient_count, 'patient')}."
        )
    else:
        kept = "No samples look like duplicates, so each counts as one patient."
    return " ".join([design, kept, *plan.notes])


def _series(items: Iterable[str], most: int = 5) -> str:
    """'a, b and c'."""
    names = list(items)
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
