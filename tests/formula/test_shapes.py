"""Standard curves are fitted by name, and recognised in any spelling."""

import math
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import curve_fit

import cfr
from cfr.expression.standard_curves import STANDARD_CURVES, curve_named

x = np.linspace(0.5, 10, 60)
NOISE = np.random.default_rng(0).normal(0, 0.03, len(x))


def logistic(x, top, rate, middle):
    return top / (1 + np.exp(-rate * (x - middle)))


def gaussian(x, height, centre, width):
    return height * np.exp(-(((x - centre) / width) ** 2) / 2)


def two_gaussians(x, *both):
    return gaussian(x, *both[:3]) + gaussian(x, *both[3:])


def by_scipy(curve, truth):
    """The noisy values, and the parameters with their errors."""
    y = curve(x, *truth) + NOISE
    values, covariance = curve_fit(curve, x, y, truth, xtol=1e-12, ftol=1e-12)
    return y, np.column_stack([values, np.sqrt(np.diag(covariance))])


@pytest.mark.parametrize(
    ("name", "spelling", "curve", "truth"),
    [
        ("Michaelis-Menten", "1/(a + b/x)", lambda x, a, b: a * x / (x + b), (5, 2)),
        ("logistic", "a/(b + exp(-c*x))", logistic, (4, 1.2, 5)),
        ("logistic", "a*(1 + tanh(b*x - c))", logistic, (4, 1.2, 5)),
        ("Gaussian", "exp(a + x*(b + c*x))", gaussian, (3, 4, 1.5)),
        (
            "2 Gaussians",
            "a*exp(-b*(x - c)^2) + h*exp(-k*(x - m)^2)",
            two_gaussians,
            (3, 3, 0.7, 2, 7, 1),
        ),
    ],
)
def test_the_usual_parameters_and_errors_are_scipys_by_name_and_in_any_spelling(
    name, spelling, curve, truth
):
    y, expected = by_scipy(curve, truth)
    named = cfr.fit_formula(name.lower(), x, y).model
    np.testing.assert_allclose(list(named.parameters.values()), expected[:, 0], rtol=1e-5)
    for model in (named, cfr.fit_formula(spelling, x, y, names=["x"]).model):
        assert model.shape == name
        usual = list(model.shape_parameters.values())[: len(truth)]
        np.testing.assert_allclose(usual, expected, rtol=1e-3)


def test_a_half_life_is_the_one_that_scipy_fits_directly():
    y, expected = by_scipy(lambda x, scale, life: scale * 0.5 ** (x / life), (6, 2.5))
    usual = cfr.fit_formula("exponential", x, y).model.shape_parameters
    assert list(usual) == ["scale", "rate", "half_life"]
    np.testing.assert_allclose(usual["half_life"], expected[1], rtol=1e-3)


def test_a_fast_wave_has_its_own_period_and_not_that_of_an_alias():
    y = 2 * np.cos(150 * x) + 1
    model = cfr.fit_formula("a*cos(w*x) + c", x, y, names=["x"], start={"w": 150}).model
    assert model.shape == "wave"
    assert model.shape_parameters["period"].value == pytest.approx(2 * math.pi / 150)


def test_what_the_formula_fixes_has_no_error_and_a_saved_model_keeps_its_shape(tmp_path):
    cfr.fit_formula("a*x^3", x, 2 * x**3 + NOISE, names=["x"]).model.save(tmp_path / "cube.json")
    model = cfr.load(tmp_path / "cube.json")
    assert (model.shape, model.shape_formula) == ("power", "scale*x^exponent")
    assert model.shape_parameters["exponent"] == pytest.approx((3, 0))
    assert model.shape_parameters["scale"].error == pytest.approx(model.standard_errors["a"])


@pytest.mark.parametrize("formula", ["a*x^3 + x^2", "a*x*sin(x)", "a*x/(x + 2) + x/1000", "a"])
def test_a_formula_that_is_only_near_a_curve_has_no_shape(formula):
    model = cfr.fit_formula(formula, x, x / (x + 2), names=["x"]).model
    assert (model.shape, model.shape_formula, model.shape_parameters) == (None, None, {})


@pytest.mark.parametrize("curve", STANDARD_CURVES, ids=lambda curve: curve.name)
def test_each_curve_is_found_by_its_name_however_that_is_typed(curve):
    for text in (curve.name, f" {curve.name.upper()} ", curve.name.replace("-", " ")):
        assert curve_named(text) == curve


def test_the_manual_lists_each_curve():
    page = (Path(__file__).parents[2] / "docs/curves.md").read_text("utf-8")
    for curve in STANDARD_CURVES:
        if not curve.name.endswith(("offset", "exponentials")):
            assert f"| {curve.name} | `{curve.formula}` |" in page


def test_sums_have_one_offset_and_numbered_parameters():
    names = ["scale1", "rate1", "scale2", "rate2", "offset"]
    assert list(curve_named("two exponentials with an offset").parsed.places) == names
    assert list(curve_named("3 waves").parsed.places).count("offset") == 1


def test_a_column_comes_before_a_curve_of_its_name():
    assert cfr.fit_formula("power", x, x + NOISE, names=["power"]).model.parameters == {}


@pytest.mark.parametrize(
    ("text", "X", "cause"),
    [
        ("logistc", x, "is it 'logistic'"),
        ("2 gausians", x, "is it 'Gaussian'"),
        ("logistic", np.column_stack([x, NOISE]), "one input"),
        ("999 gaussians", x, "limit"),
    ],
)
def test_a_name_that_cannot_be_fitted_is_refused(text, X, cause):
    with pytest.raises(cfr.InputError, match=cause):
        cfr.fit_formula(text, X, x)
