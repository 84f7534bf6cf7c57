"""A file being read: its unpacked content, its limits, and the notes and decisions about it."""

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from charset_normalizer import from_bytes

from ..errors import InputError
from ..text import listed
from .options import Ambiguous, Decision, ReadOptions

MAX_FILE_BYTES = 2_000_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_CELLS = 100_000_000

CUT_SHORT = "It may have been cut short: download or export it again."
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_Choice = TypeVar("_Choice")


@dataclass(frozen=True)
class File:
    """An upload held in memory."""

    name: str
    data: bytes = field(repr=False)


Readable = str | Path | File


class Source:
    """One opened file. Its errors carry its name."""

    def __init__(self, path: Readable, options: ReadOptions | None = None, name: str = "") -> None:
        self.name = name or (path.name if isinstance(path, File) else Path(path).name)
        self.options = options or ReadOptions()
        self.notes: list[str] = []
        self.decisions: dict[str, Decision] = {}
        self.data = self._unpacked(self._stored(path))

    @cached_property
    def lines(self) -> list[str]:
        """The text, without line ends. It takes the place of `data`, to halve the memory held."""
        # The library's own ranking garbles short UTF-8 that has a Greek letter, as in IL-1 beta.
        matches = from_bytes(self.data, cp_isolation=_ENCODINGS, threshold=1)
        match = min(matches, key=lambda found: found.encoding != "utf_8", default=None)
        if match is None:
            raise self.error(
                "it is not text, an Excel workbook or a MAT file, or it is damaged. "
                "Export the table as CSV in UTF-8."
            )
        text, self.data = str(match), b""
        del match, matches
        if not text or text.isspace():
            raise self.error("the file is empty. Export it again.")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        lines = text.split("\n")
        if lines[-1].strip():
            self.note("The last line has no line ending. Check that the file was not cut short.")
        else:
            lines.pop()
        return lines

    def release(self) -> None:
        """Let go of the content, once it has been read."""
        self.data, self.lines = b"", []

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.name}: {cause}")

    def decide(
        self,
        option: str,
        title: str,
        guess: _Choice | None,
        choices: Iterable[_Choice],
        doubt: str = "",
    ) -> _Choice:
        """The user's choice, else the guess, put on record. With neither, ask about `doubt`."""
        offered = tuple(dict.fromkeys(choices))
        chosen: _Choice | None = getattr(self.options, option)
        value = guess if chosen is None else chosen
        decision = Decision(option, title, value, offered)
        if value is None:
            raise Ambiguous(f"{self.name}: {doubt}", decision)
        if value not in offered:
            raise self.error(
                f"{value!r} is not a possible choice for '{title}'. "
                f"Choose among {listed(map(decision.describe, offered))}."
            )
        self.decisions[option] = decision
        return value

    def check_cells(self, cells: int) -> None:
        if cells > MAX_CELLS:
            raise self.error(
                f"it has {cells:,} cells, and the limit is {MAX_CELLS:,}. "
                "Keep fewer features or samples."
            )

    def check_unpacked(self, size: int) -> None:
        self._check_size(size, MAX_UNPACKED_BYTES, "unpacked, it")

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Name this file in whatever goes wrong: libraries fail in many ways on damaged input."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            raise self.error(
                f"it could not be read ({error or type(error).__name__}), and may be damaged. "
                "Save it again, or export the table as CSV."
            ) from error

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Try a reading that may not apply, leaving no error, note or decision behind."""
        notes, decisions = self.notes.copy(), self.decisions.copy()
        with suppress(InputError):
            yield
        self.notes, self.decisions = notes, decisions

    def _check_size(self, size: int, limit: int, subject: str) -> None:
        if size > limit:
            raise self.error(
                f"{subject} is larger than the limit of {limit / 1e6:,.0f} MB. "
                "Keep fewer features or samples, or write the numbers with fewer digits."
            )

    def _stored(self, path: Readable) -> bytes:
        try:
            size = len(path.data) if isinstance(path, File) else Path(path).stat().st_size
            self._check_size(size, MAX_FILE_BYTES, "it")
            return path.data if isinstance(path, File) else Path(path).read_bytes()
        except OSError as error:
            raise self.error(f"it cannot be opened ({error.strerror}). Check the path.") from error

    def _unpacked(self, data: bytes) -> bytes:
        if not data.startswith(b"\x1f\x8b"):
            return data
        try:
            with gzip.open(io.BytesIO(data)) as stream:
                # Seeking measures the content, up to the limit, without holding any of it.
                self.check_unpacked(stream.seek(MAX_UNPACKED_BYTES + 1))
                stream.rewind()
                return stream.read()
        except (OSError, EOFError, zlib.error) as error:
            raise self.error(f"its gzip packing is damaged. {CUT_SHORT}") from error
