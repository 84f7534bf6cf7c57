"""What a result means, in a plain sentence or two. The sentences are text, not Markdown."""

from collections.abc import Iterable, Sequence

import pandas as pd

from ..clustering import Cut
from ..expression import Preparation
from ..genes import Probe, SearchResult
from ..text import counted
from ..validation import EACH_SAMPLE, Comparison, Confounding, FoldPlan
from ..validation.duplicates import FEWEST_FEATURES


def preparation_finding(settled: Preparation, features: int, kept: int, flattened: int) -> str:
    """What was done to the values, given settings with nothing left open."""
    steps = {
        "scaled to counts per million": settled.per_million,
        f"floored at {settled.floor or 0:g}": settled.floor is not None,
        f"capped at {settled.ceiling or 0:g}": settled.ceiling is not None,
        "logged to base 2": settled.log,
        "quantile normalised": settled.quantile,
    }
    taken = [step for step, is_taken in steps.items() if is_taken]
    sentences = [f"The values are {_series(taken) if taken else 'used as they are'}."]
    if settled.scale == "logged":
        sentences.append("They are logged or normalised already, so no log is taken.")
    if flattened:
        sentences.append(f"That leaves {counted(flattened, 'feature')} with no variation.")
    if kept < features:
        sentences.append(f"{kept:,} of {features:,} features are kept.")
    return " ".join(sentences)


def coverage_finding(probes: Sequence[Probe]) -> str:
    guessed = sum(probe.guessed for probe in probes)
    known = sum(probe.gene is not None for probe in probes) - guessed
    if known + guessed == 0:
        return "No feature could be matched to a gene. A platform file (GPL or .chip) can add them."
    finding = (
        f"Genes are known for {known:,} of {len(probes):,} features ({known / len(probes):.0%})"
    )
    if guessed:
        finding += f", and guessed from the description for {guessed:,} more, which are marked “?”"
    return f"{finding}."


def quality_finding(concerns: int, duplicate_groups: int, features: int) -> str:
    found = [
        *([f"{counted(concerns, 'sample')} that may be faulty"] if concerns else []),
        *([f"{counted(duplicate_groups, 'group')} of near-duplicates"] if duplicate_groups else []),
    ]
    finding = "No sample stands out."
    if found:
        finding = (
            f"The checks found {_series(found)}. To leave a sample out, untick it under Samples."
        )
    if features < FEWEST_FEATURES:
        return f"{finding} There are too few features to recognise replicates."
    return finding if duplicate_groups else f"{finding} None looks like a copy of another."


def confounding_finding(found: Confounding) -> str:
    if found.is_complete:
        return (
            "No batch holds more than one class, so a difference between the classes cannot be "
            "told from a difference between the batches."
        )
    if found.is_present:
        return (
            f"The classes are spread unevenly over the batches (Cramér's V {found.strength:.2f}), "
            "so part of any difference between them may come from the batches."
        )
    return "The classes are not clearly tied to the batches."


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
        guessed = hits.loc[probes.index, "guessed"].all()
        lead = "Going by the descriptions, it" if guessed else "It"
        sentences.append(f"{lead} is measured by {_series(probes)}.")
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
    if plan.group not in (None, EACH_SAMPLE):
        kept = f"The samples of each of the {plan.patient_count:,} patients stay in one fold."
    elif plan.patient_count < samples:
        kept = (
            "No patient column is chosen, so near-duplicate samples stay in one fold, and the "
            f"samples count as {counted(plan.patient_count, 'patient')}."
        )
    else:
        kept = "Each sample counts as one patient."
    return " ".join([design, kept, *plan.notes])


def _series(items: Iterable[str], most: int = 5) -> str:
    """'a, b and c'."""
    names = list(items)
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
