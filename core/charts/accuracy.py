"""Accuracy with its intervals, and confusion matrices."""

import math

import altair as alt
import pandas as pd

from ..validation import Comparison
from .style import ACCENT, GREY, Chart, heading


def accuracy_chart(comparison: Comparison, metric: str, data_name: str) -> Chart:
    """A point and a 95% interval for each method. `metric` is a column of the summary."""
    summary = comparison.summary
    rows = summary[[metric, f"{metric}_low", f"{metric}_high"]].set_axis(
        ["x", "low", "high"], axis=1
    )
    name = metric.replace("_", " ").capitalize()
    base = alt.Chart(rows.reset_index()).encode(
        y=alt.Y("method:N", title=None, sort=list(rows.index)).axis(labelFontSize=13),
        color=alt.when(method="Majority").then(alt.value(GREY)).otherwise(alt.value(ACCENT)),
        tooltip=[
            "method:N",
            *(
                alt.Tooltip(f"{c}:Q", title=t, format=".1%")
                for c, t in zip(rows, (name, "From", "To"), strict=True)
            ),
        ],
    )
    scale = alt.Scale(domain=[math.floor(10 * rows["low"].min()) / 10, 1])
    x = alt.X("x:Q", title=f"{name} on held-out samples", scale=scale).axis(format="%", tickCount=8)
    layers = [
        base.mark_rule(strokeWidth=3, opacity=0.5).encode(x="low:Q", x2="high:Q"),
        base.mark_circle(size=140, opacity=1).encode(x=x),
        base.mark_text(dx=-5, dy=-13, align="right", fontSize=12).encode(
            x=x, text=alt.Text("x:Q", format=".1%")
        ),
    ]
    if "Majority" in rows.index:
        chance = alt.Chart(rows.loc[["Majority"]]).mark_rule(color=GREY, strokeDash=[4, 4])
        layers.insert(0, chance.encode(x=x))
    subtitle = f"{data_name}; 95% intervals for {comparison.plan.patient_count:,} patients"
    return alt.LayerChart(layer=layers, title=heading(name, subtitle), height=140 + 42 * len(rows))


def confusion_chart(comparison: Comparison, method: str, data_name: str) -> Chart:
    """Samples by true and predicted class, shaded by their share of the true class."""
    counts = comparison.confusion(method)
    shares = counts.div(counts.sum(axis=1), axis=0)
    cells = pd.DataFrame({"samples": counts.stack(), "share": shares.stack()}).reset_index()
    base = alt.Chart(cells).encode(
        x=alt.X("predicted:N", title="Predicted").axis(labelAngle=0),
        y=alt.Y("true:N", title="True class"),
    )
    shade = alt.Color("share:Q", legend=None).scale(domain=[0, 1], range=["#EEF4F9", "#005A8E"])
    ink = alt.when(alt.datum.share > 0.55).then(alt.value("white")).otherwise(alt.value("#1F2937"))
    numbers = base.mark_text(fontSize=13).encode(
        text=alt.Text("samples:Q", format=".1~f"), color=ink
    )
    return alt.LayerChart(
        layer=[base.mark_rect().encode(color=shade), numbers],
        title=heading(method, data_name),
        height=140 + 40 * len(counts),
    )
