"""The usual shapes of one input are found from few noisy rows, in any units."""

import numpy as np
import pytest
from scipy.optimize import curve_fit

import cfr
from cfr.expression.standard_curves import STANDARD_CURVES

# Each has its inputs, its formula and its true parameters.
CASES = {
    "Michaelis-Menten": (np.geomspace(0.02, 5, 14), lambda x, a, b: a * x / (x + b), (212, 0.3)),
    "logistic": (
        np.linspace(1790, 2000, 30),
        lambda x, a, b, c: a / (1 + np.exp(-b * (x - c))),
        (310, 0.045, 1915),
    ),
    "Gaussian": (
        np.linspace(430, 470, 41),
        lambda x, a, b, c: a * np.exp(-(((x - b) / c) ** 2)),
        (0.37, 451.5, 5.8),
    ),
    "Ricker": (np.linspace(1e3, 6e4, 25), lambda x, a, b: a * x * np.exp(-b * x), (3.7, 8e-5)),
}


@pytest.mark.parametrize("name", CASES)
def test_the_choice_is_the_curve_that_scipy_fits_when_told_its_form(name):
    x, curve, truth = CASES[name]
    clean = curve(x, *truth)
    y = clean + 0.015 * clean.max() * np.random.default_rng(1).normal(size=len(x))
    model = cfr.Engine("auto", effort=0.2).fit(x, y).model
    expected = curve(x, *curve_fit(curve, x, y, truth)[0])
    np.testing.assert_allclose(model.predict(x), expected, atol=1e-3 * clean.max())


def test_a_curve_keeps_to_the_operators_that_are_allowed():
    x, curve, truth = CASES["Gaussian"]
    engine = cfr.Engine("auto", effort=0.05, operators=["add", "sub", "mul", "div"])
    assert not any("exp" in str(entry.model) for entry in engine.fit(x, curve(x, *truth)).front)


@pytest.mark.parametrize("curve", STANDARD_CURVES, ids=lambda curve: curve.name)
def test_each_parameter_stands_once_and_no_number_is_a_measured_one(curve):
    expression, places, *_ = curve.parsed
    assert all(len(own) == 1 for own in places.values())
    assert {expression.nodes[place][1] for place in expression.fixed} <= {0, 1, 2}
