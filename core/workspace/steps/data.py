"""From a study to the values that the analyses use."""

from dataclasses import dataclass

import numpy as np

from ...dataset import Dataset, Floats, Integers
from ...expression import (
    SCALES,
    Preparation,
    Quality,
    assess_quality,
    detect_scale,
    varies,
)
from ...genes import ProbeIndex
from ...spectra import clean_spectra, is_raw
from ...validation import (
    FoldInput,
    find_patients,
    near_duplicate_groups,
    patient_column,
)
from ..cache import Cache, step
from ..study import Study

RAW = "Raw spectra"


@dataclass(frozen=True, eq=False)
class Prepared:
    """Data preprocessed with all samples in view: for looking at, never for scoring."""

    data: Dataset
    kept: Integers
    """The columns of `normalised` that are in `data`."""
    normalised: Floats
    """Every feature, with its gaps left open."""
    settled: Preparation
    was_raw_spectra: bool
    flattened: int
    """How many features varied as read, and no longer do."""

    @property
    def unit(self) -> str:
        as_cleaned = self.was_raw_spectra and not self.settled.log
        return "relative intensity" if as_cleaned else self.settled.unit


@step
def scale_name(cache: Cache, data: Dataset) -> str:
    return RAW if is_raw(data) else SCALES[detect_scale(data.values)]


@step
def cleaned(cache: Cache, data: Dataset) -> Dataset:
    return clean_spectra(data)


@step
def probe_index(cache: Cache, data: Dataset) -> ProbeIndex:
    return ProbeIndex(data)


def prepared(cache: Cache, study: Study) -> Prepared:
    return _preprocessed(cache, for_folds(cache, study), scale_name(cache, study.data) == RAW)


def for_folds(cache: Cache, study: Study) -> FoldInput:
    """The data with only those steps done that learn nothing from other samples."""
    clean = cleaned(cache, study.data)
    genes = probe_index(cache, clean).symbols if study.preparation.one_probe_per_gene else None
    return FoldInput(clean, study.preparation, genes)


@step
def _preprocessed(cache: Cache, source: FoldInput, was_raw: bool) -> Prepared:
    clean, fitted = source.data, source.preprocessor()
    values = fitted.fit_transform(clean.values)
    result = clean.replace(values=values, features=clean.features.iloc[fitted.kept_])
    untouched = values.shape == clean.values.shape and not np.isnan(clean.values).any()
    normalised = result.values if untouched else fitted.normalise(clean.values)
    flattened = int(np.sum(varies(clean.values, axis=0) & ~varies(normalised, axis=0)))
    return Prepared(result, fitted.kept_, normalised, fitted.preparation_, was_raw, flattened)


@step
def feature_names(cache: Cache, study: Study) -> tuple[str, ...]:
    """For each prepared feature, its m/z, or its gene and id."""
    result = prepared(cache, study)
    if result.data.mz is not None:
        return tuple(f"m/z {value:,.1f}" for value in result.data.mz)
    probes = probe_index(cache, study.data).probes
    return tuple(probes[column].title for column in result.kept)


@step
def quality(cache: Cache, study: Study) -> Quality:
    result = prepared(cache, study)
    return assess_quality(result.normalised, result.data.values)


@step
def near_duplicates(cache: Cache, data: Dataset) -> Integers:
    return near_duplicate_groups(cleaned(cache, data))


@step
def patients(cache: Cache, data: Dataset, group: str | None) -> Integers:
    if patient_column(data, group) is None:
        return near_duplicates(cache, data)
    return find_patients(cleaned(cache, data), group)
