"""Answers as a person would write them."""

import re

import numpy as np
import pytest

import cfr
from cfr import _core

RNG = np.random.default_rng(1)
X = RNG.uniform(1, 9, (200, 3))
NOISE = RNG.normal(size=200)
YEARS = np.arange(1950.0, 2020)


def fit(x, y, **options):
    return cfr.Engine("auto", effort=0.3, **options).fit(x, y).model


@pytest.mark.parametrize(("power", "text"), [(2 / 3, "(2/3)"), (0.25, "0.25"), (-1 / 6, "(-1/6)")])
@pytest.mark.parametrize("level", [0, 0.002])
def test_an_exponent_is_a_small_ratio_if_the_rows_allow(power, text, level):
    # Noise that is unrelated to the input leaves the exponent where it is.
    logs = np.vander(np.log(X[:, 0]), 2)
    noise = NOISE - logs @ np.linalg.lstsq(logs, NOISE)[0] + 0.1 * logs[:, 0]
    assert fit(X[:, 0], 2.7 * X[:, 0] ** power * np.exp(level * noise)).formula().endswith(text)


def test_an_exponent_that_the_rows_tell_from_any_ratio_stays():
    model = fit(X[:, 0], 2.7 * X[:, 0] ** 0.71 * (1 + 0.002 * NOISE))
    assert model.formula(precision=2) == "2.7*x0**0.71"


def test_growth_over_years_is_counted_from_a_round_one():
    model = fit(YEARS, 2.5 * np.exp(0.33 * (YEARS - 1950)))
    assert model.formula(precision=6) == "2.5*exp(0.33*(x0 - 1950.0))"


def test_a_sigmoid_over_years_shows_its_middle():
    model = fit(YEARS, 50 / (1 + np.exp(0.2 * (1985 - YEARS))) + 0.01 * NOISE[:70])
    assert "(x0 - 1985.0)" in model.formula(precision=4)


@pytest.mark.parametrize("origin", [0, 1.7e9])
def test_harmonics_share_one_frequency(origin):
    t = RNG.uniform(0, 6e5, 200)
    angle = 2 * np.pi * t / 86_400
    curve = 20 + 3 * np.sin(angle + 0.5) + 0.6 * np.sin(2 * angle + 1)
    model = fit(origin + t, curve + 0.1 * NOISE)
    frequencies = re.findall(r"7\.27\d+e-05", model.formula())
    assert len(frequencies) == 2
    assert len(set(frequencies)) == 1
    assert len(model.parameters) == 6
    assert model.predict(origin + t) == pytest.approx(curve, abs=0.1)


@pytest.mark.parametrize(
    "start",
    [
        "x0*(x1*x2**2 + x1**2*(x2 + 2.37))/(x2 + 2.37)",
        "x0*x1*(x1 + x2 - 2.37 + 5.6169/(x2 + 2.37))",
    ],
)
def test_common_factors_are_cancelled(start):
    m, g, z = X.T
    model = cfr.Engine("gp", start=start).fit(X, m * g * (g + z**2 / (z + 2.37))).model
    assert model.formula(precision=6).count("2.37") == 1
    assert "x2**2/(x2 + 2.37)" in model.formula(precision=6)


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [(47_579_670, 4, "4.758e7"), (47_579_670, None, "4.757967e7"), (999_999, None, "999999.0")],
)
def test_large_numbers_have_an_exponent(value, digits, text):
    model = cfr.Model(_core.Expression([("constant", value), ("variable", 0), ("mul", 0)]), ["x"])
    assert model.formula(precision=digits) == f"{text}*x"
