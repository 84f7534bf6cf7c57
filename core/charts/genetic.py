"""The genetic algorithm's convergence, and its panel on the class mean spectra."""

import altair as alt
import numpy as np
import pandas as pd

from ..dataset import Floats, Integers
from ..genetic import Selection
from .style import ACCENT, GREY, RED, Chart, class_colour, heading

BUCKETS = 1000
ZOOM = 0.015


def convergence_chart(selection: Selection, run: int, data_name: str) -> Chart:
    """One run's best and mean fitness by generation, over the other runs' best."""
    shown = selection.evolutions[run]
    curves = [("Best of other runs", e.best) for e in selection.evolutions if e is not shown]
    curves += [("Population mean", shown.mean), ("Best panel", shown.best)]
    points = pd.concat(
        pd.DataFrame(
            {"curve": n, "kind": kind, "generation": range(len(values)), "fitness": values}
        )
        for n, (kind, values) in enumerate(curves)
    )
    colours = {"Best panel": ACCENT, "Population mean": GREY, "Best of other runs": f"{ACCENT}40"}
    kinds = [kind for kind in colours if kind in dict(curves)]
    title = heading("Convergence", f"{data_name}, on the training samples")
    chart: alt.Chart = (
        alt.Chart(points, title=title, height=400)
        .mark_line(point=len(shown.best) == 1)
        .encode(
            x=alt.X("generation:Q", title="Generation").scale(nice=False).axis(tickMinStep=1),
            y=alt.Y("fitness:Q", title="Fitness: about the % error (lower is better)"),
            color=alt.Color("kind:N")
            .scale(domain=kinds, range=[colours[kind] for kind in kinds])
            .legend(title=None, orient="top-right"),
            detail="curve:N",
        )
    )
    return chart


def spectra_chart(
    selection: Selection,
    run: int,
    labels: "pd.Series[str]",
    around: int | None,
    unit: str,
    data_name: str,
) -> Chart:
    """The class mean spectra with one run's points as red lines, whole or `around` a column."""
    axis, has_mz = selection.axis, selection.mz is not None
    span = [axis[0], axis[-1]]
    if around is not None:
        reach = ZOOM * (abs(axis[around]) if has_mz else len(axis))
        span = [axis[around] - reach, axis[around] + reach]
    inside = (span[0] <= axis) & (axis <= span[1])
    curves = []
    for name, mean in zip(selection.classes, selection.means[:, inside], strict=True):
        drawn = _extremes(mean)
        curves.append(pd.DataFrame({"class": name, "x": axis[inside][drawn], "y": mean[drawn]}))
    panel = selection.panel(run)
    chosen = panel.assign(x=axis[panel.index])[inside[panel.index]]

    x_title = "m/z (Da)" if has_mz else "Position in the file (it has no m/z axis)"
    x = alt.X("x:Q", title=x_title).scale(domain=span, nice=False)
    lines = (
        alt.Chart(pd.concat(curves))
        .mark_line(strokeWidth=1.2, aria=False)
        .encode(
            x=x,
            y=alt.Y("y:Q", title=f"Mean {unit}").scale(zero=False),
            color=class_colour(labels).legend(title=None, orient="top", symbolStrokeWidth=3),
        )
    )
    rules = (
        alt.Chart(chosen)
        .mark_rule(color=RED, strokeWidth=1.2, opacity=0.7)
        .encode(
            x=x,
            tooltip=[
                alt.Tooltip("x:Q", title="m/z" if has_mz else "position", format=",.1~f"),
                alt.Tooltip("runs:Q", title="runs that chose it"),
                alt.Tooltip("highest_in:N", title="highest in"),
            ],
        )
    )
    title = heading("Class mean spectra, with the chosen points in red", data_name)
    return alt.LayerChart(layer=[rules, lines], title=title, height=460)


def _extremes(values: Floats) -> Integers:
    """The lowest and highest point of each bucket: the same picture from far fewer points."""
    if len(values) <= 2 * BUCKETS:
        return np.arange(len(values))
    buckets = pd.Series(values).groupby(np.arange(len(values)) * BUCKETS // len(values))
    return np.union1d(buckets.idxmin(), buckets.idxmax())
