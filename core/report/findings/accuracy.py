"""Findings on accuracy."""

from ...text import counted, series
from ...validation import EACH_SAMPLE, Comparison, FoldPlan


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
        finding += f", against {series(f'{accuracy[name]:.0%} for {name}' for name in others)}"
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
