"""The clustered heat map.

It is one view, so it stretches with the page. Across, the cells run from 0 to 1. Down, they
run from 0 to `CELLS`, in about pixels. Trees and tracks lie at negative positions.
"""

import base64
import io
from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from PIL import Image

from ..clustering import ClusterMap, Cut, branches
from ..dataset import Floats
from .style import GREY, NO_CLASS, Chart, class_colour, heading

CELLS, TRACK, SAMPLE_TREE, SAMPLE_NAMES = 440, 18, 110, 56
FEATURE_TREE, FEATURE_NAMES = 0.1, 0.11
Z_LIMIT = 2.5
RAMP = np.array([[33, 102, 172], [247, 247, 247], [178, 24, 43]])
MOST_NAMED_SAMPLES, MOST_NAMED_FEATURES = 80, 50


def heatmap_chart(
    result: ClusterMap,
    cut: Cut,
    labels: "pd.Series[str]",
    feature_names: Sequence[str],
    data_name: str,
) -> Chart:
    """Features down and samples across, with both dendrograms and the cluster and class tracks.

    `labels` and `feature_names` cover the whole data set, in its own order.
    """
    order = result.sample_order
    samples = _slots(len(order), 1).assign(
        sample=labels.index[order],
        cluster=cut.clusters[order],
        **{"class": labels.fillna(NO_CLASS).to_numpy()[order]},
    )
    features = _slots(len(result.columns), CELLS).assign(
        feature=[feature_names[column] for column in result.columns[result.feature_order]]
    )
    tracks = 2 if labels.notna().any() else 1
    tree_foot = -tracks * TRACK - 4
    layers = [
        *_cells(result.z_scores, features),
        *_trees(result, cut, tree_foot),
        *_cluster_track(samples, top=-tracks * TRACK),
        *(_class_track(samples, labels) if tracks == 2 else []),
    ]
    right, bottom = 1.0, CELLS
    if len(samples) <= MOST_NAMED_SAMPLES:
        bottom += min(SAMPLE_NAMES, 8 + 6 * max(map(len, labels.index)))
        names = samples.assign(x=samples["middle"], y=CELLS + 4, text=samples["sample"])
        layers.append(_text(names, angle=270, align="right", fontSize=9, limit=SAMPLE_NAMES))
    if len(features) <= MOST_NAMED_FEATURES:
        right += FEATURE_NAMES
        names = features.assign(x=1.005, y=features["middle"], text=features["feature"])
        layers.append(_text(names, align="left", fontSize=9, limit=90))

    top = tree_foot - SAMPLE_TREE
    title = f"{len(samples):,} samples by their {len(features):,} most variable features"
    chart: Chart = (
        alt.LayerChart(layer=layers, title=heading(title, data_name), height=bottom - top + 70)
        .encode(
            x=alt.X("x:Q", axis=None).scale(domain=[-FEATURE_TREE - 0.005, right], nice=False),
            y=alt.Y("y:Q", axis=None).scale(domain=[bottom, top], nice=False),
        )
        .resolve_scale(color="independent")
        .configure_view(stroke=None)
    )
    return chart


def _slots(count: int, length: float) -> pd.DataFrame:
    edges = np.linspace(0, length, count + 1)
    return pd.DataFrame(
        {"start": edges[:-1], "end": edges[1:], "middle": (edges[:-1] + edges[1:]) / 2}
    )


def _cells(z_scores: Floats, features: pd.DataFrame) -> list[alt.Chart]:
    """The cells as one picture, which paints far sooner than a mark each, and a tooltip a row."""
    stops = [-Z_LIMIT, 0, Z_LIMIT]
    pixels = np.stack([np.interp(z_scores, stops, channel) for channel in RAMP.T], axis=-1)
    png = io.BytesIO()
    Image.fromarray(pixels.round().astype(np.uint8)).save(png, "PNG", compress_level=1)
    url = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    whole = pd.DataFrame({"x": [0], "x2": [1], "y": [0], "y2": [CELLS], "url": [url], "z": [0]})
    picture = alt.Chart(whole).mark_image(aspect=False, smooth=False, aria=False)
    ramp = alt.Scale(
        domain=stops, range=[f"#{bytes(c.tolist()).hex()}" for c in RAMP], interpolate="rgb"
    )
    key = alt.Color("z:Q", scale=ramp).legend(
        title=["SDs from the", "feature's mean"], gradientLength=110, gradientOpacity=1
    )
    rows = features.assign(x=0, x2=1, y=features["start"], y2=features["end"])
    return [
        picture.encode(x2="x2", y2="y2", url="url:N"),
        alt.Chart(whole[["x", "y", "z"]]).mark_point(size=0).encode(color=key),
        alt.Chart(rows[["x", "x2", "y", "y2", "feature"]])
        .mark_rect(color="transparent", aria=False)
        .encode(x2="x2", y2="y2", tooltip=["feature:N"]),
    ]


def _trees(result: ClusterMap, cut: Cut, foot: int) -> list[alt.Chart]:
    along, up = _segments(result.sample_tree)
    above = np.hstack([along, foot - SAMPLE_TREE * up])
    along, up = _segments(result.feature_tree)
    beside = np.hstack([-0.003 - FEATURE_TREE * up, CELLS * along])
    lines = pd.DataFrame(np.vstack([above, beside]).round(5), columns=["x", "x2", "y", "y2"])
    lines["width"] = np.concatenate(
        [_widths(result.sample_tree, 800), _widths(result.feature_tree, CELLS)]
    )
    level = foot - SAMPLE_TREE * cut.height / (result.sample_tree[-1, 2] or 1)
    cut_line = pd.DataFrame({"x": [0], "x2": [1], "y": [level]})
    return [
        alt.Chart(lines)
        .mark_rule(color=GREY, aria=False)
        .encode(x2="x2", y2="y2", strokeWidth=alt.StrokeWidth("width:Q", scale=None)),
        alt.Chart(cut_line).mark_rule(color=GREY, strokeDash=[5, 4]).encode(x2="x2"),
    ]


def _segments(tree: Floats) -> tuple[Floats, Floats]:
    """Both ends of every line of a dendrogram: positions and heights, each from 0 to 1."""
    left, left_foot, right, right_foot, top = branches(tree).T
    along = np.hstack([[left, left], [left, right], [right, right]]).T
    up = np.hstack([[left_foot, top], [top, top], [top, right_foot]]).T
    return (along + 0.5) / (len(tree) + 1), up / (top[-1] or 1)


def _widths(tree: Floats, pixels: int) -> Floats:
    """For each of `_segments`. Twigs are thin, or they would run together into a block."""
    room = tree[:, 3] * pixels / (len(tree) + 1)
    return np.tile(np.clip(room / 10, 0.15, 1), 3).round(2)


def _cluster_track(samples: pd.DataFrame, top: int) -> list[alt.Chart]:
    spans = samples.groupby("cluster", as_index=False).agg(
        x=("start", "min"), x2=("end", "max"), samples=("sample", "size")
    )
    blocks = alt.Chart(spans.assign(y=top, y2=top + TRACK - 2)).mark_rect(
        color="#4B5563", stroke="white", strokeWidth=1.5
    )
    numbers = spans.assign(
        x=(spans["x"] + spans["x2"]) / 2, y=top + TRACK / 2, text=spans["cluster"]
    )
    return [
        blocks.encode(x2="x2", y2="y2", tooltip=["cluster:N", "samples:Q"]),
        _text(numbers, color="white"),
        _track_name("Cluster", top),
    ]


def _class_track(samples: pd.DataFrame, labels: "pd.Series[str]") -> list[alt.Chart]:
    cells = samples.assign(x=samples["start"], x2=samples["end"], y=-TRACK, y2=-2)
    track = (
        alt.Chart(cells)
        .mark_rect()
        .encode(
            x2="x2",
            y2="y2",
            color=class_colour(labels, "Class"),
            tooltip=["sample:N", "class:N", "cluster:N"],
        )
    )
    return [track, _track_name("Class", -TRACK)]


def _track_name(name: str, top: int) -> alt.Chart:
    return _text(
        pd.DataFrame({"x": [-0.006], "y": [top + TRACK / 2], "text": [name]}), align="right"
    )


def _text(places: pd.DataFrame, color: str = GREY, **style: Any) -> alt.Chart:
    chart = alt.Chart(places[["x", "y", "text"]])
    marked: alt.Chart = chart.mark_text(color=color, baseline="middle", **style)
    return marked.encode(text="text:N")
