"""A simulated serum cohort in the shape of the FDA-NCI ovarian cancer study."""

import numpy as np
import pandas as pd

from ..dataset import CLASS, MZ, Dataset

POINTS = 15_000
CLASS_SIZES = {"cancer": 121, "control": 95}
PLANTED_PEAKS = {2_350.0: 0.40, 3_890.0: -0.40, 5_340.0: 0.36, 6_630.0: -0.36, 9_290.0: 0.34}
"""The m/z of each marker, and the natural log of its fold change in cancer."""
SHIFTED_PEAK = 8_100.0
SHIFT = 7.0
"""How many daltons further right the shifted peak lies in controls, on average."""

BACKGROUND_PEAKS = 110
RESOLUTION = 700  # m/z over a peak's standard deviation.


def simulate_cohort(seed: int = 0) -> Dataset:
    """Raw spectra with a baseline, counting noise, mass drift and person-to-person variation.

    Each marker changes by about one standard deviation of that variation, so the classes
    overlap and no method can be perfect.
    """
    rng = np.random.default_rng(seed)
    classes = rng.permutation(np.repeat(list(CLASS_SIZES), list(CLASS_SIZES.values())))
    cancer, people = classes == "cancer", len(classes)
    mz = np.linspace(np.sqrt(700), np.sqrt(12_000), POINTS) ** 2  # Even steps in time of flight.

    markers = np.array([*PLANTED_PEAKS, SHIFTED_PEAK])
    background = rng.uniform(np.sqrt(800), np.sqrt(11_800), BACKGROUND_PEAKS) ** 2
    background = background[np.abs(background[:, None] / markers - 1).min(axis=1) > 0.01]
    positions = np.tile(np.concatenate([markers, background]), (people, 1))
    positions[:, len(PLANTED_PEAKS)] += SHIFT * (~cancer + rng.normal(0, 0.6, people))
    positions *= 1 + rng.normal(0, 250e-6, (people, 1))

    typical = np.concatenate([np.full(len(markers), 7.0), rng.normal(6.2, 0.9, len(background))])
    # A few shared factors make peaks rise and fall together, as proteins in serum do.
    shared = rng.normal(0, 1, (people, 4)) @ rng.normal(0, 0.08, (4, len(typical)))
    log_heights = typical + shared + rng.normal(0, 0.28, positions.shape)
    log_heights[:, : len(PLANTED_PEAKS)] += np.outer(cancer, list(PLANTED_PEAKS.values()))

    decay = rng.normal(2_000, 200, (people, 1))
    expected = 60 + rng.lognormal(np.log(1_500), 0.2, (people, 1)) * np.exp(-mz / decay)
    for centres, heights in zip(positions.T, np.exp(log_heights).T, strict=True):
        width = centres.mean() / RESOLUTION
        near = slice(*np.searchsorted(mz, [centres.min() - 5 * width, centres.max() + 5 * width]))
        distances = (mz[near] - centres[:, None]) / width
        expected[:, near] += heights[:, None] * np.exp(-(distances**2) / 2)

    return Dataset(
        rng.poisson(expected * rng.lognormal(0, 0.2, (people, 1))),
        pd.DataFrame({CLASS: classes}, index=[f"sim{n:03}" for n in range(1, people + 1)]),
        pd.DataFrame({MZ: mz}, index=[f"{value:.2f}" for value in mz]),
        name="Simulated spectra",
    )
