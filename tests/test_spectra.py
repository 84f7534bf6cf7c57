import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

from core.errors import InputError
from core.examples import load_example
from core.spectra import (
    PLANTED_PEAKS,
    Windows,
    clean_spectra,
    is_raw,
    resolution_windows,
    simulate_cohort,
)


@pytest.mark.parametrize("number", [1, 16])
def test_cleaning_matches_maldiquant(shared, number):
    reference = pd.read_csv(shared / f"reference/maldiquant/steps_spectrum{number:02}.csv.gz")
    serum = load_example("serum")
    assert resolution_windows(serum) == Windows(10, 100)
    ours = clean_spectra(serum).values[number - 1] / np.ptp(serum.mz)
    assert np.abs(ours - reference["tic"]).max() < 1e-10 * ours.max()


def test_only_raw_profile_spectra_are_cleaned_and_only_once():
    serum = load_example("serum")
    cleaned = clean_spectra(serum)
    shuffled = np.random.default_rng(0).permutation(serum.values, axis=1)
    assert is_raw(serum)
    assert clean_spectra(cleaned) is cleaned
    assert not is_raw(serum.replace(values=shuffled))
    assert not is_raw(serum.replace(values=serum.values - serum.values.mean()))
    assert not is_raw(load_example("colon"))


@pytest.mark.parametrize("level", [0, 700])
def test_an_empty_spectrum_is_named_before_it_is_normalised(level):
    serum = load_example("serum")
    values = serum.values.copy()
    values[4] = level
    with pytest.raises(InputError, match="'s5' is empty or flat"):
        clean_spectra(serum.replace(values=values))


def test_the_simulated_cohort_follows_its_seed_and_says_what_it_is():
    data = load_example("simulated")
    assert np.array_equal(simulate_cohort(0).values, data.values)
    assert not np.array_equal(simulate_cohort(1).values, data.values)
    assert "simulated" in data.name.lower()


def test_the_simulated_cohort_holds_its_markers_and_its_shifted_peak():
    data = clean_spectra(load_example("simulated"))
    cancer, control = (data.values[data.samples["class"] == name] for name in ("cancer", "control"))
    for mz, change in PLANTED_PEAKS.items():
        column = np.searchsorted(data.mz, mz)
        assert ttest_ind(cancer[:, column], control[:, column]).statistic * np.sign(change) > 4
    near = np.abs(data.mz - 8100) < 40
    apex_cancer, apex_control = (
        data.mz[near][v[:, near].mean(axis=0).argmax()] for v in (cancer, control)
    )
    assert 3 < apex_control - apex_cancer < 12
