"""Bundled data files. NOTICE.md gives their authors and terms."""

from pathlib import Path

FOLDER = Path(__file__).parent
