"""Small cohorts of raw spectra, and files made of them."""

import io
import zipfile

import numpy as np
import pandas as pd

from core.readers import File, Spectra, Spectrum

PEAKS = np.linspace(36, 88, 40) ** 2
MARKER = PEAKS[17]


def spectrum(name, heights, rng, drift=0.0, points=3000, low=1000.0, high=8000.0):
    mz = np.linspace(low**0.5, high**0.5, points) ** 2
    shapes = np.exp(-(((mz[:, None] / (PEAKS * (1 + drift)) - 1) * 700) ** 2) / 2)
    # RandomState, as its stream never changes: a frozen panel in the fixtures depends on it.
    return Spectrum(name, mz, rng.poisson(100 + 2000 * np.exp(-mz / 2000) + shapes @ heights))


def cohort(patients=24, replicates=1, seed=0, effect=1.5, **axis):
    """Every second patient is ill, and then has a higher peak at `MARKER`."""
    rng, spectra, rows = np.random.RandomState(seed), [], []
    for number in range(patients):
        ill = number % 2
        heights = np.exp(
            7.5 + np.sin(np.arange(40)) + rng.normal(0, 0.3, 40) + effect * ill * (PEAKS == MARKER)
        )
        for replicate in range(replicates):
            row = {"class": ("healthy", "ill")[ill], "patient": f"P{number}"}
            name = f"{row['class']}/{row['patient']}/r{replicate + 1}.txt"
            spectra.append(spectrum(name, heights, rng, rng.normal(0, 3e-4), **axis))
            rows.append(row)
    return Spectra(tuple(spectra), pd.DataFrame(rows, [one.id for one in spectra], dtype="str"))


def changed(spectra, replacements):
    """The cohort with other spectra in some rows."""
    listed = tuple(replacements.get(row, one) for row, one in enumerate(spectra))
    return Spectra(listed, spectra.samples)


def as_text(one, separator="\t"):
    pairs = zip(one.mz.tolist(), one.intensity.tolist(), strict=True)
    return "".join(f"{mz:.4f}{separator}{height:g}\n" for mz, height in pairs).encode()


def zipped(files, name="spectra.zip"):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return File(name, content.getvalue())
