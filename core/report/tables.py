"""Results as tables for people to read."""

import pandas as pd

from ..validation import METHODS, Comparison

SHARES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
}


def accuracy_table(comparison: Comparison) -> pd.DataFrame:
    """Shares are in per cent, each with its 95% interval."""
    summary = comparison.summary
    table = pd.DataFrame({"Method": summary.index}, summary.index)
    for name, title in SHARES.items():
        shares = 100 * summary[[name, f"{name}_low", f"{name}_high"]].dropna()
        texts = ["{:.1f} ({:.0f}\N{EN DASH}{:.0f})".format(*row) for row in shares.to_numpy()]
        table[f"{title} %"] = pd.Series(texts, shares.index, dtype="str")
    table["AUC"] = summary["auc"].round(3)
    table[f"p against {summary.index[0]}"] = (
        comparison.tests["p_value"].map("{:.2g}".format).astype(float)
    )
    table["ms a fold"] = (1000 * summary["seconds"]).round()
    table["Model size"] = {
        name: f"{size:,.0f} {METHODS[name].size_unit}"
        for name, size in summary["size"].dropna().items()
        if name in METHODS
    }
    return table.rename(columns={"Sensitivity %": f"Sensitivity % for {comparison.positive}"})
