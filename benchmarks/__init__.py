"""Run them all with `python -m benchmarks`, or name some."""

from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
"""Real data and peers' outputs, beside the checkout."""
