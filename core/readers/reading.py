"""From files to a data set: the public functions."""

from collections.abc import Sequence

import pandas as pd

from ..dataset import CLASS, Dataset
from ..errors import InputError
from . import annotation, c45
from .attributes import Attribute
from .formats import Purpose, purpose_of, read_sample_file, read_values
from .labels import blanked, guess_label, named_label, overlaid, with_roles
from .merging import merged
from .options import Decision, Reading, ReadOptions
from .repairs import remarks, repair
from .sample_sheet import aligned
from .source import Readable, Source, listed
from .table import Table, is_numbered


def read_dataset(
    *paths: Readable, samples: Readable | None = None, options: ReadOptions | None = None
) -> Dataset:
    """Read one table of values, or several that hold different samples of one platform.

    A sample sheet or CLS file goes in `samples` or among the paths, where a platform annotation
    or a C4.5 .names file may be too. Values are as read, with NaN where one is missing.
    """
    return read_with_decisions(*paths, samples=samples, options=options).dataset


def read_with_decisions(
    *paths: Readable, samples: Readable | None = None, options: ReadOptions | None = None
) -> Reading:
    """As `read_dataset`, with each decision made. Raises `Ambiguous` where one cannot be made."""
    files = _by_purpose(paths, samples, options)
    sources = files["values"]
    sheet = _sheet_of(files["samples"])
    names: list[Attribute] = []
    for source in files["names"]:
        with source.guard():
            names = c45.read_names(source)
    tables = [_read_table(source, sheet, names) for source in sources]
    first = sources[0]
    notes: list[str] = []
    with first.guard():
        table = merged(tables, [source.name for source in sources], notes)
        first.check_cells(table.values.size)
        for source in files["annotation"]:
            with source.guard():
                annotation.annotate(source, annotation.read(source), table)
        notes += remarks(table)
        _label_samples(
            first, table, table.sheet if sheet is None else sheet, files["samples"], notes
        )
    everything = [source for group in files.values() for source in group]
    name = first.name if len(sources) == 1 else f"{first.name} and {len(sources) - 1} more"
    dataset = Dataset(table.values, table.samples, table.features, name, _notes(everything) + notes)
    decisions: dict[str, Decision] = {}
    for source in sources:
        decisions = source.decisions | decisions
    return Reading(dataset, tuple(decisions.values()))


def read_samples(path: Readable) -> pd.DataFrame:
    """A sample sheet as text, indexed by id, with `class` and `patient` where it has them.

    A CLS file has no ids: its rows are numbered from 1, and `join_samples` joins them in order.
    """
    source = Source(path)
    with source.guard():
        sheet = blanked(read_sample_file(source))
        return with_roles(sheet, guess_label(sheet), [])


def join_samples(dataset: Dataset, sheet: pd.DataFrame) -> Dataset:
    """The data set with a sheet's columns, joined by the ids in its index or in a column."""
    notes: list[str] = []
    rows = blanked(_rows_for(dataset.samples, sheet, dataset.name, notes))
    samples = overlaid(dataset.samples, rows, notes)
    label = named_label(rows) or (CLASS if CLASS in samples else guess_label(rows))
    samples = with_roles(samples, label, notes)
    return dataset.replace(samples=samples, notes=dict.fromkeys([*dataset.notes, *notes]))


def read_annotation(path: Readable) -> pd.DataFrame:
    """A GPL or .chip file as `symbol` and `description` by probe id, empty where it has none."""
    source = Source(path)
    with source.guard():
        return annotation.read(source)


def _by_purpose(
    paths: Sequence[Readable], samples: Readable | None, options: ReadOptions | None
) -> dict[Purpose, list[Source]]:
    if not paths:
        raise InputError("No file was given. Choose a table of values.")
    files: dict[Purpose, list[Source]] = {
        "values": [],
        "samples": [],
        "annotation": [],
        "names": [],
    }
    for path in paths:
        source = Source(path)
        with source.guard():
            purpose = purpose_of(source, may_be_sheet=samples is None and len(paths) > 1)
        if purpose == "values" and options:
            source.options = options
        files[purpose].append(source)
    if not files["values"]:
        raise InputError(
            f"{source.name}: it describes samples or features, but holds no values. "
            "Give it together with the table of values."
        )
    if samples is not None:
        files["samples"].append(Source(samples))
    return files


def _sheet_of(sources: Sequence[Source]) -> pd.DataFrame | None:
    """The sheets in turn, as one. Each of several tables may have brought its own."""
    sheets = []
    for source in sources:
        with source.guard():
            sheets.append(read_sample_file(source))
    if len(sheets) > 1 and any(map(is_numbered, sheets)):
        raise InputError(
            f"{sources[0].name}: a CLS file has no ids, so it cannot be combined with "
            f"{listed(source.name for source in sources[1:])}. Give one file for all the samples."
        )
    return pd.concat(sheets) if len(sheets) > 1 else next(iter(sheets), None)


def _read_table(source: Source, sheet: pd.DataFrame | None, names: Sequence[Attribute]) -> Table:
    with source.guard():
        table = read_values(source, sheet, names)
        source.release()
        repair(source, table)
    return table


def _rows_for(
    samples: pd.DataFrame, sheet: pd.DataFrame, name: str, notes: list[str]
) -> pd.DataFrame:
    is_cls = sheet.index.equals(pd.RangeIndex(1, len(sheet) + 1)) and is_numbered(sheet)
    if not is_cls or list(sheet.columns) != [CLASS]:
        return aligned(sheet, list(samples.index.astype("str")), name, notes)
    if len(sheet) != len(samples):
        raise InputError(
            f"{name}: the CLS file has {len(sheet):,} labels, but there are {len(samples):,} "
            "samples. Give the CLS file that belongs to this table."
        )
    notes.append("A CLS file has no ids, so its classes were given to the samples in order.")
    return sheet


def _label_samples(
    source: Source,
    table: Table,
    sheet: pd.DataFrame | None,
    sheet_sources: Sequence[Source],
    notes: list[str],
) -> None:
    samples = blanked(table.samples)
    guess = table.label or guess_label(samples)
    if sheet is not None:
        name = (sheet_sources or [source])[0].name
        rows = blanked(_rows_for(samples, sheet, name, notes))
        guess = (
            named_label(rows) or table.label or named_label(samples) or guess_label(rows) or guess
        )
        samples = overlaid(samples, rows, notes)
    label = source.decide("label", "Class", guess, [*samples.columns, ""])
    table.samples = with_roles(samples, label, notes)


def _notes(sources: Sequence[Source]) -> list[str]:
    """Each file's notes. Among several files, a note says which ones it is about."""
    about: dict[str, list[str]] = {}
    for source in sources:
        for note in source.notes:
            about.setdefault(note, []).append(source.name)
    return [
        note if len(sources) == 1 else f"{listed(names, 3)}: {note}"
        for note, names in about.items()
    ]
