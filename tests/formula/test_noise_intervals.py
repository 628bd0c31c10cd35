"""Standard errors and intervals under each family of noise."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import cfr

X = np.geomspace(1, 100, 100)
NEW = np.geomspace(1, 100, 9)
POWER = {"formula": "a*x^b", "names": ["x"], "start": {"a": 2, "b": 1.5}}
SCATTER = {
    "constant": lambda f, z: f + 0.2 * z,
    "root": lambda f, z: f + 0.1 * np.sqrt(f) * z,
    "relative": lambda f, z: f * np.exp(0.1 * z),
    "floor": lambda f, z: f + 0.02 * (f + 60) * z,
}


def truth(x):
    return 2 * x**1.5


def measured(family, seed=0, x=X):
    return SCATTER[family](truth(x), np.random.default_rng(seed).normal(size=len(x)))


def fitted(y, objective="auto", **options):
    return cfr.fit_formula(X=X, y=y, objective=objective, **POWER, **options)


def covered(bounds, values):
    return np.mean((bounds[0] <= values) & (values <= bounds[1]))


def test_relative_noise_agrees_with_a_regression_of_logarithms():
    y = measured("relative")
    model = fitted(y, "relative").model
    line = stats.linregress(np.log(X), np.log(y))
    a = np.exp(line.intercept)
    size = np.std(np.log(y / (a * X**line.slope)), ddof=2)
    assert (model.noise.family, model.noise.floor) == ("relative", 0)
    assert model.noise.size == pytest.approx(size, rel=2e-3)
    assert model.parameters == pytest.approx({"a": a, "b": line.slope}, rel=2e-3)
    errors = {"a": a * line.intercept_stderr, "b": line.stderr}
    assert model.standard_errors == pytest.approx(errors, rel=2e-3)
    leverage = (1 + np.square(np.log(NEW) - np.log(X).mean()) / np.log(X).var()) / len(X)
    for bounds, own in (model.confidence_interval(NEW), 0), (model.prediction_interval(NEW), 1):
        half = stats.t.ppf(0.975, len(X) - 2) * size * np.sqrt(own + leverage)
        assert_allclose(np.log(bounds / model.predict(NEW)), [-half, half], rtol=3e-3)


@pytest.mark.parametrize("family", SCATTER)
def test_intervals_cover_as_they_say(family):
    shares = []
    for seed in range(200):
        model = fitted(measured(family, seed)).model
        curve = covered(model.confidence_interval(NEW), truth(NEW))
        shares.append([curve, covered(model.prediction_interval(X), measured(family, 999 + seed))])
    curve, rows = np.mean(shares, axis=0)
    assert curve == pytest.approx(0.95, abs=0.035)
    assert rows == pytest.approx(0.95, abs=0.02)


def with_mean_as_value(y):
    model = fitted(y, "relative").model
    skew = model.noise.size**2
    model = fitted(y * np.exp(skew / 2), "relative").model
    return replace(model, noise=replace(model.noise, skew=skew)).with_uncertainty(X, y)


def test_intervals_about_a_mean_cover_the_mean_and_both_tails():
    rng, shares = np.random.default_rng(0), []
    for _ in range(200):
        y, fresh = truth(X) * np.exp(0.8 * rng.normal(size=(2, len(X))))
        model = with_mean_as_value(y)
        low, high = model.prediction_interval(X)
        mean = covered(model.confidence_interval(NEW), truth(NEW) * np.exp(0.8**2 / 2))
        shares.append([mean, np.mean(fresh < low), np.mean(fresh > high)])
    mean, *tails = np.mean(shares, axis=0)
    assert mean == pytest.approx(0.95, abs=0.03)
    assert_allclose(tails, 0.025, atol=0.007)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_band_keeps_the_sign_of_the_quantity(sign):
    x = np.geomspace(0.5, 300, 200)
    counts = sign * (np.random.default_rng(0).poisson(3 * x) + 0.0)
    model = cfr.fit_formula("a*x", x, counts, names=["x"], objective="auto").model
    assert model.noise.grows
    bounds = sign * np.array(model.prediction_interval([0.5, 300], level=0.9999))
    assert bounds.min() == 0
    assert np.ptp(bounds[:, 0]) < np.ptp(bounds[:, 1]) / 5


def test_rows_that_are_worth_less_widen_the_errors_but_not_the_noise():
    y = measured("relative")
    model = fitted(y).model
    less = replace(model, noise=replace(model.noise, row_worth=0.25)).with_uncertainty(X, y)
    assert_allclose(less.covariance, 4 * model.covariance)
    assert less.noise.size == pytest.approx(model.noise.size)


@pytest.mark.parametrize("dy", [None, 0.2])
def test_outliers_have_no_say_in_the_errors(dy):
    y, weights = measured("constant"), np.ones(len(X))
    y[[10, 60]] += 40
    weights[[3, 4, 50]] = 0
    fit = fitted(y, "robust", weights=weights, dy=dy)
    assert fit.outliers == (10, 60)
    assert fit.noise.outliers == 2
    again = fit.model.with_uncertainty(X, y, weights, dy)
    weights[[10, 60]] = 0
    clean = fitted(y, None, weights=weights, dy=dy).model
    for model in fit.model, again:
        assert model.standard_errors == pytest.approx(clean.standard_errors, rel=1e-4)
    assert fit.expected_rmse == pytest.approx(40 * np.sqrt(2 / 97), rel=0.05)


def test_a_given_dy_takes_the_place_of_the_noise_in_a_band():
    model = fitted(measured("relative")).model
    values, (low, high) = model.predict(NEW), model.confidence_interval(NEW)
    known = stats.norm.ppf(0.975) * 3
    expected = values - np.hypot(values - low, known), values + np.hypot(high - values, known)
    assert_allclose(model.prediction_interval(NEW, dy=3), expected)


def test_a_fit_shows_the_noise_that_its_residuals_ask_for():
    y = measured("relative")
    fit, expected = fitted(y, None), fitted(y).model
    y[:] = 0  # The second fit is made later, and must not see this.
    assert fit.noise.family == "constant"
    assert pickle.loads(pickle.dumps(fit)).under_noise.model == expected
    assert fit.under_noise.model == expected
    assert fit.under_noise.under_noise is None


@pytest.mark.parametrize(
    ("y", "objective"),
    [(measured("constant"), None), (truth(X), None), (measured("relative"), "abserr")],
)
def test_other_fits_have_no_second_one(y, objective):
    assert fitted(y, objective).under_noise is None


def test_standardised_residuals_have_unit_variance_at_any_value():
    y = measured("relative")
    model = fitted(y).model
    residuals = model.noise.standardised(y, model.predict(X))
    assert np.square(residuals).sum() == pytest.approx(len(X) - 2)
    assert_allclose([residuals[:50].std(), residuals[50:].std()], 1, atol=0.2)
    assert_array_equal(model.noise.standardised([3, 5], 1, dy=[1, 2]), [2, 2])


@pytest.mark.parametrize(
    ("noise", "words"),
    [
        (cfr.Noise(size=0.301), "about 0.3 everywhere"),
        (cfr.Noise(size=1234.0, outliers=1), "about 1200 everywhere, with 1 outlier"),
        (
            cfr.Noise("relative", 0, 0.01, 3, nominal_floor=1),
            "about 1.0% of the value, with 3 outliers",
        ),
        (cfr.Noise("relative", 4, 0.25), "about 25% of the value, plus 1"),
        (cfr.Noise("relative", 0, 0.7, nominal_floor=1), "about a factor of 2"),
        (cfr.Noise("root", 0, 1.04, nominal_floor=1), "about 1 times the root of the value"),
        (cfr.Noise("root", 2, 0.5), "about 0.5 times the root of (the value + 2)"),
    ],
)
def test_the_noise_in_words(noise, words):
    assert str(noise) == words


def test_the_words_for_noise_that_was_not_measured():
    assert str(fitted(truth(X), None).noise) == "none: the fit is exact"
    assert str(fitted(truth(X)).noise) == "none: the fit is exact"
    assert str(fitted(measured("constant"), dy=0.2).noise) == "as dy gives it"
    assert str(cfr.fit_formula("a + b*x0", [1, 2], [3, 7]).noise).startswith("unknown")
    assert fitted(measured("constant"), "abserr").noise is None
