"""Averaging each patient's replicate spectra."""

import numpy as np
import pandas as pd

from ..dataset import Dataset, Floats, Integers


def replicate_numbers(data: Dataset, patient: str | None, label: str | None) -> Integers:
    """A number for each sample, from 0 in order, shared by those of one patient and one class.

    A patient can give a sample of each class. A sample with no patient stands alone.
    """
    alone = np.arange(len(data.values))
    if patient is None:
        return alone
    patients = pd.factorize(data.labels(patient))[0]
    classes = pd.factorize(data.labels(label))[0] + 1 if label else np.zeros_like(alone)
    return pd.factorize(np.where(patients < 0, -1 - alone, patients * (len(alone) + 1) + classes))[
        0
    ]


def average(values: Floats, numbers: Integers, wanted: Integers) -> Floats:
    """For each `wanted` number, the mean of the rows that have it. NaN if there are none."""
    means = np.full((len(wanted), values.shape[1]), np.nan)
    for mean, number in zip(means, wanted, strict=True):
        if (rows := numbers == number).any():
            mean[:] = values[rows].mean(axis=0)
    return means


def shared_entries(samples: pd.DataFrame, numbers: Integers, patient: str) -> pd.DataFrame:
    """A row for each number, named after its patient, with the entries that its samples share."""
    groups = samples.groupby(numbers)
    table = groups.first().where(groups.nunique() <= 1)
    first_ids = samples.index.to_series().groupby(numbers).first()
    return table.set_axis(pd.Index(table[patient].where(groups.size() > 1).fillna(first_ids)))
