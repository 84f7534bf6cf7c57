"""The spectra of one study, with their sample table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np
import pandas as pd

from ...dataset import MZ, Dataset, Floats, Spectrum

OVERVIEW_POINTS = 15_000
_FEWEST_MATRIX_POINTS = 500


@dataclass(frozen=True, eq=False, repr=False)
class Spectra(Sequence[Spectrum]):
    """`samples` has a row for each spectrum, and `notes` names the files that were not read."""

    spectra: tuple[Spectrum, ...]
    samples: pd.DataFrame
    notes: tuple[str, ...] = ()
    name: str = "Spectra"

    def __len__(self) -> int:
        return len(self.spectra)

    @overload
    def __getitem__(self, index: int) -> Spectrum: ...
    @overload
    def __getitem__(self, index: slice) -> "Spectra": ...
    def __getitem__(self, index: int | slice) -> "Spectrum | Spectra":
        if isinstance(index, slice):
            return Spectra(self.spectra[index], self.samples.iloc[index], self.notes, self.name)
        return self.spectra[index]

    def __repr__(self) -> str:
        return f"<Spectra {self.name!r}: {len(self)}>"

    def dataset(self) -> Dataset:
        """A plain matrix if the spectra are profiles on one axis. Else they are kept beside it."""
        mz = self.spectra[0].mz
        if len(mz) >= _FEWEST_MATRIX_POINTS and all(
            not one.centroided and (one.mz is mz or np.array_equal(one.mz, mz)) for one in self
        ):
            rows, kept = [one.intensity for one in self], None
        else:
            mz, kept = self._overview_axis(), self.spectra
            rows = [_overview(one, mz) for one in self]
        features = pd.DataFrame({MZ: mz}, index=[f"{value:.10g}" for value in mz])
        return Dataset(rows, self.samples, features, self.name, self.notes, kept or ())

    def _overview_axis(self) -> Floats:
        ends = [(one.mz[0], one.mz[-1]) for one in self if len(one.mz)] or [(0.0, 1.0)]
        points = int(np.clip(np.median([len(one.mz) for one in self]), 2, OVERVIEW_POINTS))
        low, high = np.sqrt(np.maximum(np.median(ends, axis=0), 0))
        axis: Floats = np.linspace(low, high, points) ** 2
        return axis


def _overview(spectrum: Spectrum, axis: Floats) -> Floats:
    if spectrum.centroided or not len(spectrum.mz):
        nearest = np.searchsorted((axis[1:] + axis[:-1]) / 2, spectrum.mz)
        return np.bincount(nearest, spectrum.intensity, len(axis)).astype(float)
    return np.interp(axis, spectrum.mz, spectrum.intensity, 0, 0)
