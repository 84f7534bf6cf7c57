"""The immutable, fingerprinted data set that every analysis starts from."""

import hashlib
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]

CLASS = "class"
PATIENT = "patient"
BATCH = "batch"
MZ = "mz"
SYMBOL = "symbol"
DESCRIPTION = "description"


class Dataset:
    """A samples x features matrix, with one table about its samples and one about its features.

    Both tables are indexed by id as text, and ids may repeat. Columns with a meaning are
    `class`, `patient` and `batch` for samples, and
    `symbol`, `description` and `mz` for features.
    The arguments are copied, and the tables are handed out as copies, so nothing can change
    a data set behind its fingerprint. `replace` gives a changed one.
    """

    cached_by_fingerprint = True

    values: Floats
    name: str
    notes: tuple[str, ...]
    _samples: pd.DataFrame
    _features: pd.DataFrame

    def __init__(
        self,
        values: ArrayLike,
        samples: pd.DataFrame,
        features: pd.DataFrame,
        name: str = "Data",
        notes: Iterable[str] = (),
    ) -> None:
        matrix = np.array(values, dtype=np.float64, order="C")
        if matrix.shape != (len(samples), len(features)):
            raise InputError(
                f"{name}: the values have shape {matrix.shape}, but {len(samples)} samples and "
                f"{len(features)} features are listed. Give one row of values per sample."
            )
        matrix.flags.writeable = False
        vars(self).update(
            # Unlike its owner, a view cannot be made writable again.
            values=matrix.view(),
            name=name,
            notes=tuple(notes),
            _samples=_indexed_by_text(samples, "sample"),
            _features=_indexed_by_text(features, "feature"),
        )

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"A Dataset cannot be changed. Use replace({name}=...).")

    def __repr__(self) -> str:
        return "<Dataset {!r}: {} samples x {} features>".format(self.name, *self.values.shape)

    @property
    def samples(self) -> pd.DataFrame:
        return self._samples.copy()

    @property
    def features(self) -> pd.DataFrame:
        return self._features.copy()

    @property
    def mz(self) -> Floats | None:
        """The ascending m/z axis, if the samples are mass spectra that have one."""
        return self._features[MZ].to_numpy(float) if MZ in self._features else None

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything in the data set: every value, id, annotation and note."""
        digest = hashlib.sha256(self.values.data)
        for table in (self._samples, self._features):
            digest.update(repr((table.shape, list(table.columns))).encode())
            digest.update(pd.util.hash_pandas_object(table).to_numpy().tobytes())
        digest.update(repr((self.name, self.notes)).encode())
        return digest.hexdigest()

    def replace(self, **changes: Any) -> "Dataset":
        """A data set like this one, with any of the constructor's arguments changed."""
        fields = ("values", "samples", "features", "name", "notes")
        return Dataset(**{field: getattr(self, field) for field in fields} | changes)

    def labels(self, column: str) -> "pd.Series[str]":
        """One column of `samples` as text, with NaN where a sample has no entry."""
        if column not in self._samples:
            present = ", ".join(map(str, self._samples.columns)) or "none"
            raise InputError(
                f"{self.name} has no sample column named '{column}' (its columns: {present}). "
                "Choose one of those, or add a sample sheet."
            )
        text = self._samples[column].astype("str")
        return text.where(text != "")


def _indexed_by_text(table: pd.DataFrame, index_name: str) -> pd.DataFrame:
    return table.copy().set_axis(table.index.astype("str").rename(index_name))
