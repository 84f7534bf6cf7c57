"""Folder names as sample columns, and which of them may be the class, patient or batch."""

import re
from collections.abc import Sequence

import pandas as pd

from ...dataset import BATCH, PATIENT
from .. import vocabulary as words
from ..labels import named_label
from ..paths import path_parts

FOLDER = "folder"
_CLASS_WORD = re.compile(r"(?i)control|ctrl|healthy|normal|cancer|tumou?r|case|disease|benign")
_BATCH_WORD = re.compile(
    r"(?i)(plate|batch|day|run|lab|site|target|chip)(?![a-z])|\d{4}\D?\d\d\D?\d\d$"
)
_REPLICATE_WORD = re.compile(r"(?i)(r|rep|replicate|spot)[\W_]*\d+$")
_MOST_CLASSES = 6
_MOST_REPLICATES = 24


def folder_columns(ids: Sequence[str]) -> pd.DataFrame:
    """A column for each level of folders, from the top, at which the spectra differ."""
    folders = [dict(enumerate(path_parts(name)[:-1])) for name in ids]
    levels = pd.DataFrame(folders, index=list(ids), dtype="str")
    levels = levels.loc[:, levels.nunique(dropna=False) > 1]
    return levels.set_axis([f"{FOLDER} {n + 1}" for n in range(levels.shape[1])], axis=1)


def guess_class(samples: pd.DataFrame) -> str:
    """The level that is named like classes, else the first with a few well-filled folders."""
    few = [
        name
        for name in _levels(samples)
        if 2 <= samples[name].nunique() <= _MOST_CLASSES and not _is_batch(samples[name])
    ]
    telling = [
        name
        for name in few
        if any(_CLASS_WORD.search(n) and not re.search(r"\d$", n) for n in samples[name].dropna())
    ]
    filled = [
        name
        for name in few
        if samples[name].value_counts().min() > max(samples[name].nunique(), 2)
        and not _all_match(words.SAMPLE_LIKE, samples[name])
        and not _all_match(_REPLICATE_WORD, samples[name])
    ]
    return named_label(samples) or [*telling, *filled, ""][0]


def with_folder_roles(samples: pd.DataFrame, label: str, notes: list[str]) -> pd.DataFrame:
    """With the patient and batch that the folders suggest, where nothing else names them."""
    free = [name for name in _levels(samples) if name != label and samples[name].notna().all()]
    batches = [name for name in free if _is_batch(samples[name])]
    patients = [
        name for name in free if name not in batches and _gathers_replicates(samples[name], samples)
    ]
    if patients and not words.PATIENT.first(list(samples.columns)):
        notes.append(
            f"Spectra that share '{patients[-1]}' were taken for one patient's replicates."
        )
        samples = samples.assign(**{PATIENT: samples[patients[-1]]})
    if batches and BATCH not in samples:
        samples = samples.assign(**{BATCH: samples[batches[0]]})
    return samples


def _gathers_replicates(level: "pd.Series[str]", samples: pd.DataFrame) -> bool:
    sizes = level.value_counts()
    is_named = _all_match(words.SAMPLE_LIKE, level)
    classes = [samples[name] for name in _levels(samples) if name == guess_class(samples)]
    if _all_match(_REPLICATE_WORD, level) or any(level.equals(other) for other in classes):
        return False
    return bool(1 < sizes.max() <= _MOST_REPLICATES and (is_named or len(sizes) >= sizes.median()))


def _levels(samples: pd.DataFrame) -> list[str]:
    return [name for name in samples.columns if re.fullmatch(rf"{FOLDER} \d+", name)]


def _is_batch(level: "pd.Series[str]") -> bool:
    return _all_match(_BATCH_WORD, level)


def _all_match(pattern: re.Pattern[str], level: "pd.Series[str]") -> bool:
    return all(pattern.match(name) for name in level.dropna().unique())
