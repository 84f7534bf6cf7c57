import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

from core.dataset import Dataset
from core.readers import read_dataset

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def unavailable():
    """Skips a test for want of something, except in CI, which must run every test."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def shared(unavailable):
    """The folder of real data and peers' outputs that lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        unavailable("needs the reference data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def make_data():
    """Builds a Dataset from a matrix and columns about its samples."""

    def make(values, features=None, name="Test", **columns):
        values = np.asarray(values, dtype=float)
        samples = pd.DataFrame(columns, index=[f"s{n}" for n in range(len(values))])
        if features is None:
            features = pd.DataFrame(index=[f"probe{n}" for n in range(values.shape[1])])
        return Dataset(values, samples.rename(columns={"label": "class"}), features, name)

    return make


@pytest.fixture(scope="session")
def mll(shared):
    folder = shared / "expression" / "mll"
    return read_dataset(folder / "mll_12582x72.tsv.gz", samples=folder / "mll_samples.tsv")


@pytest.fixture(scope="session")
def ovarian(shared):
    return read_dataset(shared / "spectra" / "ovarian_216x4000.mat")
