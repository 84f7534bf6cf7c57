"""Reading expression tables and spectra matrices. Formats are recognised by their content."""

from .labels import tidy_samples
from .options import Ambiguous, Decision, Reading, ReadOptions
from .reading import join_samples, read_annotation, read_dataset, read_samples, read_with_decisions
from .source import MAX_CELLS, MAX_FILE_BYTES, MAX_UNPACKED_BYTES, File

__all__ = [
    "MAX_CELLS",
    "MAX_FILE_BYTES",
    "MAX_UNPACKED_BYTES",
    "Ambiguous",
    "Decision",
    "File",
    "ReadOptions",
    "Reading",
    "join_samples",
    "read_annotation",
    "read_dataset",
    "read_samples",
    "read_with_decisions",
    "tidy_samples",
]
