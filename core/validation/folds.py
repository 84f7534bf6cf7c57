"""Deciding which samples are held out together."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import RandomState
from sklearn.model_selection import StratifiedGroupKFold

from ..dataset import PATIENT, Dataset, Integers
from ..errors import InputError
from ..text import counted, listed
from .duplicates import FEWEST_FEATURES, exact_copies, merge_groupings, near_duplicate_groups

EACH_SAMPLE = "One sample a patient"
"""As a `group`, it declares that no two samples share a patient, however alike they are."""


@dataclass(frozen=True, eq=False)
class FoldPlan:
    """Repeated stratified folds. Each array has one entry for each sample that takes part."""

    fingerprint: str
    label: str
    group: str | None
    """The column that names the patients, or None if near-duplicates stand in for them."""
    seed: int
    rows: Integers
    classes: tuple[str, ...]
    codes: Integers
    patients: Integers
    assignments: Integers
    """Repeats x samples: the fold in which each sample is held out."""
    notes: tuple[str, ...]

    @property
    def folds(self) -> int:
        return int(self.assignments.max()) + 1

    @property
    def patient_count(self) -> int:
        return len(np.unique(self.patients))

    def splits(self) -> Iterator[tuple[int, Integers, Integers]]:
        """The repeat, and the training and test positions, of every fold."""
        for repeat, assigned in enumerate(self.assignments):
            for fold in np.unique(assigned):
                yield repeat, np.flatnonzero(assigned != fold), np.flatnonzero(assigned == fold)


def plan_folds(
    data: Dataset,
    label: str,
    group: str | None = None,
    folds: int = 10,
    repeats: int = 3,
    seed: int = 0,
    patients: Integers | None = None,
) -> FoldPlan:
    """Folds that never part a patient's samples.

    `patients` is the result of `find_patients`, if it is at hand. Samples with no class, and
    classes from a single patient, are left out.
    """
    if folds < 2 or repeats < 1:
        raise InputError("Cross-validation needs at least 2 folds and 1 repeat.")
    group = patient_column(data, group)
    is_empty = np.asarray(np.isnan(data.values).all(axis=1))
    labels = data.labels(label).reset_index(drop=True).mask(is_empty)
    patients = find_patients(data, group) if patients is None else patients
    patients_in_class = pd.Series(patients).groupby(labels).nunique()
    classes = tuple(patients_in_class.index[patients_in_class >= 2])
    if len(classes) < 2:
        found = ", ".join(f"{name} ({n})" for name, n in patients_in_class.head(8).items())
        advice = "Choose another class column."
        if group is None and len(set(patients)) < len(patients):
            advice = (
                "Near-duplicate samples were counted as one patient. If they are not replicates, "
                f"choose a patient column, or '{EACH_SAMPLE}'."
            )
        raise InputError(
            f"{data.name}: accuracy needs two classes with at least 2 patients each. Patients "
            f"per class in column '{label}': {found or 'none'}. {advice}"
        )

    rows = np.flatnonzero(labels.isin(classes))
    codes = pd.Index(classes).get_indexer(pd.Index(labels.iloc[rows]))
    patients = pd.factorize(patients[rows])[0]
    # With more folds than this, holding a patient out tilts the training set against its class.
    possible = min(folds, int(patients_in_class.max()))
    rng = RandomState(seed)
    assignments = np.array([_assign(codes, patients, possible, rng) for _ in range(repeats)])

    notes = [
        f"Class '{name}' is left out: its one patient cannot be both learnt from and tested."
        for name in patients_in_class.index[patients_in_class < 2]
    ]
    if unlabelled := int((labels.isna() & ~is_empty).sum()):
        notes.append(f"Left out for having no class: {counted(unlabelled, 'sample')}.")
    if is_empty.any():
        notes.append(f"Left out for having no values: {listed(data.samples.index[is_empty])}.")
    if group is None and data.values.shape[1] < FEWEST_FEATURES:
        notes.append(
            "There are too few features to recognise replicates. If there are any, this figure is "
            "too high until a patient column is chosen."
        )
    if possible < folds:
        notes.append(f"No class has over {possible} patients, so there are {possible} folds.")
    return FoldPlan(
        data.fingerprint, label, group, seed, rows, classes, codes, patients, assignments, (*notes,)
    )


def patient_column(data: Dataset, group: str | None) -> str | None:
    """`group`, else `patient` if that has entries. None leaves it to the near-duplicates."""
    named = PATIENT in data.samples and data.labels(PATIENT).notna().any()
    return group or (PATIENT if named else None)


def find_patients(data: Dataset, group: str | None = None) -> Integers:
    """A number for each sample: by column `group`, else `patient`, else by near-duplicates."""
    group = patient_column(data, group)
    if group is None:
        return near_duplicate_groups(data)
    if group == EACH_SAMPLE:
        return exact_copies(data.values)
    named: Integers = pd.factorize(data.labels(group))[0]
    unnamed = named < 0
    if unnamed.any():
        guessed = near_duplicate_groups(data)
        named[unnamed] = len(named) + np.arange(unnamed.sum())
        # Only a sample without a patient may pull in its near-duplicates.
        alone = -1 - np.arange(len(named))
        named = merge_groupings(named, np.where(np.isin(guessed, guessed[unnamed]), guessed, alone))
    return merge_groupings(named, exact_copies(data.values))


def _assign(codes: Integers, patients: Integers, folds: int, rng: RandomState) -> Integers:
    splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=rng)
    assigned = np.empty(len(codes), dtype=int)
    with warnings.catch_warnings():  # A small class may be absent from some test folds.
        warnings.filterwarnings("ignore", "The least populated class")
        for fold, (_, test) in enumerate(splitter.split(codes, codes, patients)):
            assigned[test] = fold
    return assigned
