"""From cleaned spectra to a matrix, by reference peaks and bins that are learnt once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ..dataset import Floats, Integers, Spectrum
from ..errors import InputError
from .alignment import fit_shifts, mass_errors, reference_peaks, warp
from .bins import highest_near, shared_peaks
from .cleaning import Cleaned, Peaks, clean
from .recognition import settle
from .settings import Processing


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """What is learnt across spectra: the peaks to warp onto, and each feature's m/z."""

    reference: Floats
    mz: Floats

    @staticmethod
    def learn(cleaned: Cleaned, rows: Integers) -> "FeatureMap":
        recipe, settings = cleaned.recipe, cleaned.recipe.settings
        reference = reference_peaks(cleaned.peaks.of(rows), settings)
        if recipe.gives_grid:
            return FeatureMap(reference, recipe.axis(min(settings.grid_points, recipe.points)))
        peaks = FeatureMap(reference, np.empty(0)).align(cleaned, rows)[0].clear()
        # Warped peaks pile up tightly, while those of noise lie anywhere in a window.
        mz = shared_peaks(peaks, recipe.in_peak_windows(peaks.mz), settings.bin_share, core=0.5)
        if not len(mz):
            raise InputError(
                f"No peak is found in {settings.bin_share:.0%} of the spectra. Lower that share, "
                "or the signal-to-noise ratio, under Upload, Preparation."
            )
        return FeatureMap(reference, mz)

    def errors(self, cleaned: Cleaned, rows: Integers) -> Floats:
        """Spectra x reference peaks: how far off each is, or NaN where it is not found."""
        tolerance = cleaned.recipe.settings.tolerance
        return mass_errors(cleaned.peaks.of(rows), self.reference, tolerance)

    def align(self, cleaned: Cleaned, rows: Integers) -> tuple[Peaks, Floats]:
        """The warped peaks, and each spectrum's shift at each reference peak."""
        shifts = fit_shifts(self.errors(cleaned, rows), self.reference)
        return warp(cleaned.peaks.of(rows), self.reference, shifts), shifts

    def curves(self, cleaned: Cleaned, rows: Integers, mz: Floats) -> Iterator[Floats]:
        """Each warped spectrum at `mz`."""
        return self._curves(cleaned, rows, self.align(cleaned, rows)[1], mz)

    def apply(self, cleaned: Cleaned, rows: Integers) -> Floats:
        """Spectra x features: a bin's highest peak or, if it has none, the spectrum's level."""
        peaks, shifts = self.align(cleaned, rows)
        values = np.zeros((len(rows), len(self.mz)))
        if not cleaned.recipe.centroided:
            for row, curve in zip(
                values, self._curves(cleaned, rows, shifts, self.mz), strict=True
            ):
                row[:] = curve
        if not cleaned.recipe.gives_grid:
            scaled = cleaned.recipe.in_peak_windows
            members = highest_near(peaks, scaled(peaks.mz), scaled(self.mz))
            values[members >= 0] = peaks.height[members[members >= 0]]
        return values

    def _curves(
        self, cleaned: Cleaned, rows: Integers, shifts: Floats, mz: Floats
    ) -> Iterator[Floats]:
        axis = cleaned.recipe.axis()
        for row, shift in zip(rows, shifts, strict=True):
            measured_at = mz - np.interp(mz, self.reference, shift) if len(shift) else mz
            yield np.interp(measured_at, axis, cleaned.signals[row])


class PeakFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns raw spectra into a matrix with a row each. `mz_` gives each column's m/z.

    Fitting learns the range, windows, reference peaks and bins, and transforming changes none of
    them, so a spectrum comes out the same alone or in a batch. A bin that lies outside a
    spectrum's range gets the training mean. A spectrum that cannot be used is refused by name.
    """

    def __init__(self, processing: Processing | None = None) -> None:
        self.processing = processing

    def fit(self, X: Sequence[Spectrum], y: object = None) -> Self:
        """Spectra that cannot be used are passed over."""
        self._fit(list(X))
        return self

    def fit_transform(self, X: Sequence[Spectrum], y: object = None) -> Floats:
        cleaned, values = self._fit(spectra := list(X))
        _refuse_faults(spectra, cleaned)
        return values

    def transform(self, X: Sequence[Spectrum]) -> Floats:
        check_is_fitted(self)
        cleaned = clean(spectra := list(X), self.recipe_)
        _refuse_faults(spectra, cleaned)
        values = self.map_.apply(cleaned, cleaned.usable)
        slack = self.recipe_.settings.tolerance
        for row, one in zip(values, spectra, strict=True):
            if not one.centroided:
                first, last = one.mz[[0, -1]] * [1 - slack, 1 + slack]
                np.copyto(row, self.means_, where=(self.mz_ < first) | (self.mz_ > last))
        return values

    def _fit(self, spectra: list[Spectrum]) -> tuple[Cleaned, Floats]:
        self.recipe_ = settle(spectra, self.processing or Processing())
        cleaned = clean(spectra, self.recipe_)
        if not len(cleaned.usable):
            _refuse_faults(spectra, cleaned)
        self.map_ = FeatureMap.learn(cleaned, cleaned.usable)
        values = self.map_.apply(cleaned, cleaned.usable)
        self.mz_, self.means_ = self.map_.mz, values.mean(axis=0)
        return cleaned, values

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags


def _refuse_faults(spectra: Sequence[Spectrum], cleaned: Cleaned) -> None:
    for spectrum, fault in zip(spectra, cleaned.faults, strict=True):
        if fault:
            raise InputError(f"The spectrum '{spectrum.id}' {fault}. Leave it out.")
