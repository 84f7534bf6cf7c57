"""Time and peak memory of reading a large CSV, against a bare `pandas.read_csv`."""

import multiprocessing
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from markerlab.core.readers import read_dataset

READERS: dict[str, Callable[[Path], object]] = {
    "pandas.read_csv": pd.read_csv,
    "read_dataset": read_dataset,
}
REPEATS = 3


def resident_bytes(field: str) -> int:
    """Linux's count, which covers what NumPy and Arrow allocate as well as Python's objects."""
    return 1024 * int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0])


def measure(reader: str, path: Path) -> tuple[float, int]:
    """The best time, and the growth of peak memory in the first reading. Needs a new process."""
    before = resident_bytes("VmRSS")
    times, peaks = [], []
    for _ in range(REPEATS):
        start = time.perf_counter()
        READERS[reader](path)
        times.append(time.perf_counter() - start)
        peaks.append(resident_bytes("VmHWM") - before)
    return min(times), peaks[0]


def compare(features: int, samples: int, digits: int) -> None:
    values = np.random.default_rng(0).lognormal(5, 1, (features, samples))
    table = pd.DataFrame(values.round(digits)).add_prefix("S").add_prefix("gene", axis=0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for layout, written in (("columns", table), ("rows", table.T)):
            written.to_csv(path)
            print(f"{features:,} x {samples:,}, {digits} decimals, samples in {layout}")
            for reader in READERS:
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    seconds, peak = pool.apply(measure, (reader, path))
                print(
                    f"  {reader:16} {seconds:5.2f} s, peak {peak / values.nbytes:.1f}x the matrix"
                )


if __name__ == "__main__":
    for size in ((20_000, 500, 3), (20_000, 500, 15), (60_000, 1_000, 3)):
        compare(*size)
