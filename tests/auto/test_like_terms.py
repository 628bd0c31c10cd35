"""Sums of peaks, decays and waves are found in one input."""

import numpy as np
import pytest
from scipy.optimize import curve_fit

import cfr


def peaks(x, *parameters):
    return sum(h * np.exp(-(((x - c) / w) ** 2) / 2) for h, c, w in np.reshape(parameters, (-1, 3)))


def waves_on_a_line(x, slope, *parameters):
    return slope * x + sum(a * np.sin(w * x + p) for a, w, p in np.reshape(parameters, (-1, 3)))


def ringing(x, amplitude, rate, frequency, phase):
    return amplitude * np.exp(rate * x) * np.sin(frequency * x + phase)


UNEVEN = np.sort(np.random.default_rng(0).uniform(0, 100, 600))
CASES = {
    "3 Gaussians": (np.linspace(400, 700, 300), peaks, (4, 450, 9, 7, 520, 14, 3, 630, 6)),
    "2 waves with a trend": (UNEVEN, waves_on_a_line, (0.05, 2, 1.3, 0.6, 1.4, 9.1, -2)),
    "damped wave": (UNEVEN, ringing, (5, -0.03, 4.4, 0.6)),
}


@pytest.mark.parametrize("name", CASES)
def test_the_choice_is_the_sum_that_scipy_fits_when_told_its_form(name):
    x, curve, truth = CASES[name]
    clean = curve(x, *truth)
    y = clean + 0.05 * clean.std() * np.random.default_rng(1).normal(size=len(x))
    model = cfr.Engine("auto", effort=0.2).fit(x, y).model
    expected = curve(x, *curve_fit(curve, x, y, truth)[0])
    assert model.shape == name
    np.testing.assert_allclose(model.predict(x), expected, atol=0.02 * clean.std())


@pytest.mark.parametrize("seed", range(4))
def test_the_strongest_wave_in_noise_is_not_taken(seed):
    y = 0.02 * UNEVEN + np.random.default_rng(seed).normal(size=len(UNEVEN))
    assert cfr.Engine("auto", effort=0.05).fit(UNEVEN, y).model.shape == "line"
