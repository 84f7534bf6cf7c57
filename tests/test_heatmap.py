import base64
import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from core.clustering import ClusterSettings
from core.workspace import Cache, Study
from core.workspace.steps import clustering as clustering_steps


@pytest.fixture(scope="module")
def study(make_data):
    values = np.random.default_rng(0).normal(size=(12, 30)) + np.outer(
        np.arange(12) % 2, np.arange(30) % 5
    )
    return Study.of(make_data(values, label=["<b>&", "datum.x'"] * 6, name="Simulated trial"))


def test_an_exported_heat_map_has_its_cells_labels_and_data_name(study):
    figure = clustering_steps.heatmap(Cache(), study, ClusterSettings(), 2)
    svg = figure.export("svg").decode()
    assert all(
        text in svg
        for text in ("Simulated trial", "&lt;b&gt;&amp;", ">s11<", ">probe29<", "data:image/png")
    )
    assert figure.export("pdf").startswith(b"%PDF")
    pixels = np.asarray(Image.open(io.BytesIO(figure.export("png"))).convert("RGB")).astype(int)
    assert np.mean(pixels[..., 0] > pixels[..., 1] + 30) > 0.1


def test_heat_map_cells_lie_under_their_own_sample_and_beside_their_own_feature(study):
    tables = (
        clustering_steps.heatmap(Cache(), study, ClusterSettings(), 2).spec["datasets"].values()
    )
    url, samples, features = (
        [row[field] for row in next(rows for rows in tables if field in rows[0])]
        for field in ("url", "sample", "feature")
    )
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(url[0].split(",")[1])))).astype(int)
    table = pd.DataFrame(study.data.values, study.data.samples.index, study.data.features.index)
    z = ((table - table.mean()) / table.std(ddof=0)).loc[samples, features].T.to_numpy()
    clear = np.abs(z) > 0.1
    assert np.array_equal((pixels[..., 0] > pixels[..., 2])[clear], (z > 0)[clear])
