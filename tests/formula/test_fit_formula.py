"""Fitting a given formula."""

import _thread
import threading

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import curve_fit, least_squares, linprog, minimize

import cfr
from cfr import InputError, _core, fit_formula
from cfr.data import as_dataset
from cfr.data.scores import finds_noise, objective_value
from cfr.errors import SearchWarning

RNG = np.random.default_rng(0)
x = np.linspace(0.2, 10, 40)
y = 5 * x / (2 + x) + RNG.normal(0, 0.05, 40)
dy, weights = RNG.uniform(0.03, 0.1, 40), RNG.uniform(0.5, 2, 40)
LAW = "a*x/(b+x)"


def law(x, a, b):
    return a * x / (b + x)


def fitted(formula=LAW, x=x, y=y, **options):
    return fit_formula(formula, x, y, names=["x"], **options)


def values(mapping):
    return list(mapping.values())


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {}),
        ({"start": {"a": 1}}, {}),
        ({"start": {"a": 100, "b": 100}}, {}),
        ({"weights": weights}, {"sigma": weights**-0.5}),
        ({"dy": dy}, {"sigma": dy, "absolute_sigma": True}),
    ],
)
def test_it_agrees_with_scipy(ours, theirs):
    fit = fitted(**ours)
    best, covariance = curve_fit(law, x, y, [5, 2], ftol=1e-14, xtol=1e-14, **theirs)
    assert fit.converged
    assert not fit.notices
    assert list(fit.model.parameters) == list(fit.model.standard_errors) == ["a", "b"]
    assert_allclose(values(fit.model.parameters), best, rtol=1e-7)
    assert_allclose(fit.model.covariance, covariance, rtol=1e-5)
    assert_allclose(fit.model.predict(x), law(x, *best), rtol=1e-7)


SHAPES = {
    LAW: lambda u: u / (0.2 + u),
    "a*exp(-k*x) + c": lambda u: np.exp(-5 * u) + 0.3,
    "a*exp(-(x - m)^2/(2*s^2)) + c": lambda u: np.exp(-(((u - 0.7) / 0.05) ** 2)) + 1,
    "a/(1 + exp(-k*(x - x0)))": lambda u: 1 / (1 + np.exp(-20 * (u - 0.4))),
    "a*sin(w*x + p) + c": lambda u: np.sin(45 * u + 1) - 2,
}


@pytest.mark.parametrize("formula", SHAPES)
@settings(max_examples=8, derandomize=True, database=None, deadline=None)
@given(st.integers(-15, 15), st.integers(-30, 30), st.integers(0, 99))
def test_no_start_is_needed_in_any_units(formula, x_power, y_power, seed):
    rng = np.random.default_rng(seed)
    u, noise = rng.random(80), rng.normal(0, 0.01, 80)
    fit = fitted(
        formula, u * 10.0**x_power, (SHAPES[formula](u) + noise) * 10.0**y_power, seed=seed
    )
    assert fit.converged
    assert fit.chosen.loss <= np.mean((noise * 10.0**y_power) ** 2)


def test_a_peak_in_unix_time_has_a_positive_width():
    t = 1.7e9 + np.arange(200.0)
    peak = 3 * np.exp(-((t - 1_700_000_120) ** 2) / 200)
    found = fitted("a*exp(-(x - m)^2/(2*s^2))", t, peak).model.parameters
    assert_allclose([found["a"], found["m"] - 1.7e9, found["s"]], [3, 120, 10], rtol=1e-7)


def test_an_ill_conditioned_fit_keeps_its_digits():
    u = np.linspace(0, 1, 30)
    sum_ = np.exp(-u) + 2 * np.exp(-3 * u) + 3 * np.exp(-5 * u)
    start = {"a": 1.5, "b": 0.6, "c": 3, "d": 3.5, "f": 4, "g": 6}
    fit = fitted("a*exp(-b*x) + c*exp(-d*x) + f*exp(-g*x)", u, sum_, start=start)
    assert_allclose(values(fit.model.parameters), [1, 1, 2, 3, 3, 5], rtol=1e-9)


def test_a_parameter_may_stand_twice():
    model = fitted("a*x/(a + x) + b").model
    best, covariance = curve_fit(lambda x, a, b: law(x, a, a) + b, x, y, ftol=1e-14)
    assert_allclose(values(model.parameters), best, rtol=1e-5)
    assert_allclose(model.covariance, covariance, rtol=1e-4)


@pytest.mark.parametrize("start", [None, {"a": 1, "b": 9}])
@pytest.mark.parametrize("ends", [([0, 0], [4.5, 9]), ([0, 3], [np.inf, np.inf]), ([0, 3], [4, 9])])
def test_bounds(ends, start):
    fit = fitted(bounds=dict(zip("ab", zip(*ends, strict=True), strict=True)), start=start)
    best = least_squares(lambda p: law(x, *p) - y, [1, 4], bounds=ends, ftol=1e-15, xtol=1e-15).x
    assert_allclose(values(fit.model.parameters), best, rtol=1e-6)
    assert fit.converged
    assert "at a bound" in fit.notices[0]


def test_fixed_values():
    fit = fitted(fixed={"b": 3})
    term = x / (3 + x)
    assert fit.model.parameters == {"a": pytest.approx(term @ y / (term @ term))}
    assert_allclose(fitted(fixed={"a": 1, "b": 3}).model.predict(x), term)


@pytest.mark.parametrize("objective", ["auto", "robust"])
def test_with_dy_and_no_outlier_finding_the_noise_changes_nothing(objective):
    found, plain = fitted(dy=dy, objective=objective).model, fitted(dy=dy).model
    assert found.parameters == pytest.approx(plain.parameters)
    assert found.standard_errors == pytest.approx(plain.standard_errors)


@pytest.mark.parametrize("objective", [name for name in _core.OBJECTIVES if not finds_noise(name)])
def test_every_objective(objective):
    fit = fitted(dy=dy, objective=objective)
    assert_allclose(values(fit.model.parameters), [5, 2], rtol=0.15)
    if objective not in ("med.err", "med.ae", "pearson", "theil", "emc"):  # no plain minima
        data = as_dataset(x, y, dy=dy)
        best = minimize(
            lambda p: objective_value(objective, law(x, *p), data), [5, 2], method="Nelder-Mead"
        ).fun
        assert objective_value(objective, fit.model.predict(x), data) <= best + 1e-5 * abs(best)


@pytest.mark.parametrize("options", [{"objective": "abserr"}, {"loss": lambda y, f: abs(y - f)}])
def test_least_absolute_errors_are_those_of_linear_programming(options):
    spoilt = 2 * x + 1 + dy + 50 * (np.arange(40) % 9 == 0)
    equations = np.column_stack([x, np.ones(40), np.eye(40), -np.eye(40)])
    best = linprog([0, 0] + [1] * 80, A_eq=equations, b_eq=spoilt).fun
    model = fitted("a*x + b", y=spoilt, **options).model
    assert np.abs(spoilt - model.predict(x)).sum() == pytest.approx(best, rel=1e-6)


def test_frames_and_refitting():
    frame = pd.DataFrame({"other": dy, "dose (mg)": x})
    model = fit_formula(
        'rate = a*dose_mg/(b + "dose (mg)")', frame, pd.Series(y, name="rate")
    ).model
    assert model.target == "rate"
    assert model.parameters == pytest.approx(fitted().model.parameters)
    again = fit_formula(model, frame[["dose (mg)"]], 2 * y).model.parameters
    assert again == pytest.approx({"a": 2 * model.parameters["a"], "b": model.parameters["b"]})


@pytest.mark.parametrize("method", ["cfr", "gp"])
def test_a_searched_model_can_be_refitted(method):
    model = cfr.Engine(method, effort=0.02, threads=1).fit(x, y).model
    refit = fit_formula(model, x, y + 0.01 * x)
    assert list(refit.model.parameters) == [f"c{i}" for i in range(len(model.parameters))]
    assert refit.chosen.loss < 0.5 * np.mean((y + 0.01 * x - model.predict(x)) ** 2)
    assert not refit.model.undetermined


def test_a_long_table_is_fitted_on_all_rows():
    u = RNG.random(60_000)
    v = 2 * u + 1 + RNG.normal(size=len(u))
    assert_allclose(values(fitted("a*x + b", u, v).model.parameters), np.polyfit(u, v, 1), 1e-9)
    robust = fitted("a*x + b", u, v + 99 * (np.arange(len(u)) % 200 == 0), objective="abserr")
    assert robust.converged
    assert_allclose(values(robust.model.parameters), [2, 1], atol=0.05)


def test_a_fit_that_has_not_converged_says_so():
    with pytest.warns(SearchWarning, match="time limit"):
        fit = fitted(start={"a": 1, "b": 1}, time_limit=1e-9)
    assert (fit.converged, fit.stop_reason) == (False, "time")
    with pytest.warns(SearchWarning, match="has not converged"):
        assert not fitted("sqrt(x - a)", y=-y, start={"a": 0}).converged


def test_ctrl_c_gives_the_best_so_far():
    pause, calls = threading.Event(), []

    def loss(y, prediction):
        calls.append(0)
        if len(calls) == 1:
            _thread.interrupt_main()
        pause.wait(0.001)
        return (y - prediction) ** 2

    assert fitted(loss=loss).stop_reason == "interrupted"
    assert fitted().converged


def test_an_error_in_a_loss_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        fitted(loss=lambda y, prediction: 1 // 0)


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        (LAW, {"start": {"c": 1}}, "no parameter 'c'; its parameters are 'a', 'b'"),
        (LAW, {"start": {"a": np.nan}}, "finite numbers"),
        (LAW, {"start": [1, 2]}, "by name"),
        (LAW, {"bounds": {"a": (2, 1)}}, "higher end"),
        (LAW, {"bounds": {"a": (0, 1)}, "start": {"a": 2}}, "outside its bounds"),
        (LAW, {"fixed": {"a": 1}, "start": {"a": 2}}, "is fixed"),
        (LAW, {"objective": "cw"}, "needs uncertainties"),
        ("log(x - a)", {"start": {"a": 5}}, "at its start"),
        ("a*log(-x)", {}, "any start"),
        ("a*t + b", {}, "none of the inputs"),
        ("a*y + x", {}, "not one of the inputs"),
        ("x = a*x", {}, "is an input"),
        (law, {}, "text or a Model"),
    ],
)
def test_mistakes(formula, options, message):
    with pytest.raises(InputError, match=message):
        fitted(formula, **options)
