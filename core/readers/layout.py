"""The parts of a plain table: header, ids, rows and columns of text, and the block of values.

Nothing here depends on whether the samples are the rows or the columns.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from ..dataset import Floats
from ..errors import InputError
from ..text import listed
from . import vocabulary as words
from .numbers import EMPTY, NUMBER, WORD, Numbers, block_of
from .options import Decision
from .table import column_names

_MOST_TEXT_COLUMNS = 200
_MOST_CHOICES = 2_000
_ABOUT_FEATURES = words.SYMBOL | words.DESCRIPTION
_NEVER_VALUES = words.ANY_ID | _ABOUT_FEATURES
_NAMES_A_COLUMN = _NEVER_VALUES | words.LABEL | words.PATIENT
_CLASS_CODES = range(-1, 6)
_NUMBERING = re.compile(r"(?i:(\b|_)(id|nr|no|number|code)\.?$)|[a-z]I[Dd]$")
_CALLS = ("A", "M", "P")
_LEFT_OUT = words.CALL | words.FEATURE_DETAIL


@dataclass
class Side:
    """The rows, or the columns, that hold values: their place in the grid, ids and details."""

    positions: list[int]
    ids: list[str] | None
    details: dict[str, list[str]]


class Layout:
    def __init__(self, numbers: Numbers) -> None:
        self.numbers, self.grid, self.source = numbers, numbers.grid, numbers.source
        self.has_header = self.source.decide(
            "header",
            "The first row holds",
            self._guess_header(),
            (True, False),
            "the first row may hold values, or names that are numbers. Say which it holds.",
        )
        self.headings = self.grid.row(0) if self.has_header else [""] * self.grid.width
        self.names = column_names(self.headings)
        self.body = range(self.has_header, len(self.grid))
        if not self.body:
            raise self.source.error("it has a header but no rows of values. Export it again.")
        self._kinds = numbers.kinds[self.body.start :]
        used = [int(j) for j in np.flatnonzero((numbers.kinds != EMPTY).any(axis=0))]
        self.ignored = self._choose_ignored(used)
        kept = [j for j in used if self.names[j] not in self.ignored]
        text = self._text_columns(kept)
        self.id_column = self._choose_id(text, kept)
        self.corner = "" if self.id_column is None else self.headings[self.id_column]
        if self.id_column is not None and self.id_column not in text:
            text[self.id_column] = self.grid.column(self.id_column, self.body)
        values = [j for j in kept if j not in text]
        self._check_text_columns(text, values)
        self.rows, self.columns = self._sides(text, values)

    def coded_class(self, samples: Side, features: Side) -> list[int]:
        """The last or first feature, if it is coded."""
        ends = (len(features.positions) - 1, 0)
        return [index for index in ends if self.is_coded(samples, features, index)][:1]

    def is_coded(self, samples: Side, features: Side, index: int) -> bool:
        """Whether a feature is a few whole numbers that each repeat, among measurements."""
        values = self.numbers.values if samples is self.rows else self.numbers.values.T
        entries = values[samples.positions, features.positions[index]]
        codes, counts = np.unique(entries, return_counts=True)
        others = values[np.ix_(samples.positions[:50], features.positions[1:-1][:50])]
        is_few = np.isin(codes, _CLASS_CODES).all() and len(codes) > 1 and counts.min() > 1
        return bool(is_few) and _mostly_fractions(others)

    @cached_property
    def _is_text(self) -> NDArray[np.bool_]:
        """For each column, whether words outnumber numbers below the first row."""
        kinds = self.numbers.kinds[min(1, len(self.grid) - 1) :]
        # Rows with no number at all are labels, and say nothing about a column.
        measured = (kinds == NUMBER).any(axis=1)
        is_text = (kinds == WORD).any(axis=0)
        wordy = kinds[:, is_text][measured]
        is_text[is_text] = (wordy == WORD).sum(axis=0) > (wordy == NUMBER).sum(axis=0)
        return np.asarray(is_text)

    def _guess_header(self) -> bool | None:
        kinds, first = self.numbers.kinds[0], self.grid.row(0)
        over_values = kinds[~self._is_text]
        n_words, n_numbers = (over_values == WORD).sum(), (over_values == NUMBER).sum()
        if n_words >= n_numbers or kinds[0] == WORD != self.numbers.kinds[-1, 0] == NUMBER:
            return True
        named = (j for j in np.flatnonzero(kinds == WORD).tolist() if first[j] in _NAMES_A_COLUMN)
        if any(self.grid.column(j).count(first[j]) == 1 for j in named):
            return True
        values = self.numbers.values[0, kinds == NUMBER]
        is_distinct = len(set(values)) == len(values)
        if kinds[0] == EMPTY and is_distinct and (self.numbers.kinds[1:, 0] != EMPTY).all():
            return True
        if len(values) >= 20 and (np.diff(values) > 0).all():
            return True
        could_be_names = len(values) > 1 and is_distinct and (values % 1 == 0).all()
        could_be_names |= len(values) > 3 and (np.diff(values) > 0).all()  # Doses, or times.
        is_heading = self._is_text[0] and not re.search(r"\d", first[0])
        return None if could_be_names and is_heading else False

    def _choose_ignored(self, used: list[int]) -> tuple[str, ...]:
        names = [self.names[j] for j in used]
        rows = [self.grid.row(row) for row in words.at_ends(self.body, 5)]
        calls = [self.names[j] for j in used if all(cells[j] in _CALLS for cells in rows)]
        # One such column may be a class. Calls come with every sample.
        calls = calls if len(calls) > max(len(used) // 4, 1) else []
        left_out = _LEFT_OUT | words.STATISTIC if words.FOLD_CHANGE.first(names) else _LEFT_OUT
        found = tuple(dict.fromkeys([*(name for name in names if name in left_out), *calls]))
        chosen = self.source.options.ignored
        chosen = found if chosen is None else tuple(chosen)
        if unknown := set(chosen) - set(names):
            raise self.source.error(
                f"it has no column {listed(sorted(unknown))} to ignore. "
                f"Choose among {listed(names)}."
            )
        parts = tuple(dict.fromkeys([*names[:_MOST_CHOICES], *found, *chosen]))
        choices = tuple(dict.fromkeys([found, chosen, ()]))
        decision = Decision("ignored", "Ignored columns", chosen, choices, parts)
        self.source.decisions["ignored"] = decision
        if chosen:
            self.source.note(f"These columns were ignored: {listed(chosen)}.")
        return chosen

    def _text_columns(self, kept: list[int]) -> dict[int, list[str]]:
        if not (self._kinds == NUMBER).any():
            raise self.source.error(
                "no numbers were found in it. Check the separator and the decimal mark. "
                "If it is a sample sheet, give it together with the table of values."
            )
        chosen = self.source.options.description_column

        def is_not_values(column: int) -> bool:
            name, values = self.names[column], self.numbers.values[:, column]
            is_named = name in _NEVER_VALUES and not _mostly_fractions(values)
            return self._is_text[column] or is_named or name in words.MASS

        # Amid the values, a heading such as "Protein" or "Mass" names a measurement.
        outer = {*takewhile(is_not_values, kept), *takewhile(is_not_values, reversed(kept))}
        text = [j for j in kept if self._is_text[j] or j in outer or self.names[j] == chosen]
        if len(text) > _MOST_TEXT_COLUMNS:
            raise self._stray_in(text[-1])
        if kept and kept[0] not in text and self._are_numeric_ids(kept):
            text.insert(0, kept[0])
        return {j: self.grid.column(j, self.body) for j in text}

    def _are_numeric_ids(self, kept: list[int]) -> bool:
        column, others = kept[0], kept[1:20]
        heading, cells = self.headings[column], self.grid.column(column, self.body)
        if heading in words.PATIENT or (self.has_header and not heading):
            return True
        if len(set(cells)) < len(cells) or not others:
            return False
        if heading and words.stem(heading) == words.stem(self.headings[others[0]]):
            return False
        if _NUMBERING.search(heading):
            return True
        values = self.numbers.values[self.body.start :, column]
        if not self.has_header and len(values) >= 20 and (np.diff(values) > 0).all():
            return True
        if not all(cell.isdigit() for cell in cells) or len(cells) < 3:
            return False
        has_fractions = _mostly_fractions(self.numbers.values[self.body.start :, others])
        is_padded = any(len(cell) > 1 and cell[0] == "0" for cell in cells)
        return bool(is_padded or (np.diff(values) == 1).all() or (heading and has_fractions))

    def _choose_id(self, text: dict[int, list[str]], kept: list[int]) -> int | None:
        def merit(column: int) -> tuple[int, float]:
            heading, cells = self.headings[column], text[column]
            distinct = len(set(cells)) / len(cells)
            if heading in words.ANY_ID:
                return 4 + bool(self._is_text[column]), distinct
            if heading in words.LABEL or not any(cells):
                return 0, distinct
            if heading in words.DESCRIPTION or cells[:3] in (["0", "1", "2"], ["1", "2", "3"]):
                return 1, distinct
            if column == kept[0] and (distinct > 0.5 or heading in words.PATIENT):
                return 3, distinct
            return 2 * (distinct == 1 or heading in words.SYMBOL), distinct

        best = max(text, key=merit, default=None)
        guess = self.names[best] if best is not None and merit(best)[0] else ""
        offered = [*text, *kept[:3], *kept[-1:]]
        offered += [j for j in kept if self.names[j] == self.source.options.id_column]
        choices = [*(self.names[j] for j in offered), ""]
        name = self.source.decide("id_column", "Column of ids", guess, choices)
        if self.has_header and not name:
            self.source.note("No column holds ids, so the rows were numbered.")
        return next((j for j in offered if self.names[j] == name), None)

    def _check_text_columns(self, text: dict[int, list[str]], values: list[int]) -> None:
        """Refuse a column of measurements that only looks like text, such as many '<0.5'."""
        if not values:
            raise self.source.error(
                "it has no column of numbers besides the ids. Check the separator, and which "
                "columns are ignored. If it is a sample sheet, give it with the table of values."
            )
        for column, cells in text.items():
            name = self.names[column]
            is_known = name in _NAMES_A_COLUMN or name in words.COVARIATE
            is_chosen = column == self.id_column or name == self.source.options.label
            if is_known or is_chosen or not self._is_text[column]:
                continue
            kinds = self._kinds[:, column]
            is_one_word = len(set(picked(cells, np.flatnonzero(kinds == WORD).tolist()))) == 1
            is_mixed = (kinds == NUMBER).any() and (is_one_word or values[0] < column < values[-1])
            if is_mixed or sum(map(words.is_number_like, cells)) * 2 > len(cells):
                raise self._stray_in(column)

    def _stray_in(self, column: int) -> InputError:
        row = self.body[int((self._kinds[:, column] == WORD).argmax())]
        return self.numbers.stray(row, column, self.names)

    def _sides(self, text: dict[int, list[str]], values: list[int]) -> tuple[Side, Side]:
        ids = None if self.id_column is None else [""] * self.body.start + text.pop(self.id_column)
        kinds = block_of(self.numbers.kinds, range(len(self.grid)), values)
        has_number = (kinds == NUMBER).any(axis=1)
        is_text = (kinds == WORD).any(axis=1) & ~has_number
        measured = np.flatnonzero(~is_text[self.body.start :]) + self.body.start
        if not len(measured):
            raise self._stray_in(values[0])
        details, rows = {}, []
        for row in self.body:
            name = (ids and ids[row]) or f"row {self.grid.line_numbers[row]}"
            # Words amid the values are mistakes, which `measurements` will point to.
            if is_text[row] and (not measured[0] < row < measured[-1] or name in words.LABEL):
                details[name] = picked(self.grid.row(row), values)
            elif has_number[row] or is_text[row] or not ids or ids[row]:
                rows.append(row)
            else:
                self.source.note(f"The {name} has no id and no values, and was skipped.")
        in_body = [row - self.body.start for row in rows]
        row_details = {self.names[j]: picked(cells, in_body) for j, cells in text.items()}
        column_ids = picked(self.names, values) if self.has_header else None
        return Side(rows, ids and picked(ids, rows), row_details), Side(values, column_ids, details)


def _mostly_fractions(values: Floats) -> bool:
    return bool((values[np.isfinite(values)] % 1 != 0).sum() > values.size / 2)


def picked(cells: Sequence[str], positions: Sequence[int]) -> list[str]:
    return [cells[position] for position in positions]
