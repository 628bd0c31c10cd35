"""Formulas with kinks and steps, whose breaks are fitted."""

import numpy as np
import pytest
from scipy.optimize import curve_fit
from scipy.special import erf

import cfr


def best_split(x, y):
    """By trying every gap: its two ends, and the means on its two sides."""
    x, y = x[np.argsort(x)], y[np.argsort(x)]
    split = min(range(1, len(x)), key=lambda k: k * y[:k].var() + (len(x) - k) * y[k:].var())
    return x[split - 1], x[split], y[:split].mean(), y[split:].mean()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("step", ["step(x - c)", "(1 - step(c - x))", "heaviside(x - c, 1)"])
def test_a_step_lands_in_the_best_gap_in_any_units(step, seed):
    rng = np.random.default_rng(seed)
    unit, origin, x = 10 ** rng.uniform(-9, 9), rng.choice([0, 1e3, -5]), rng.uniform(0, 1, 80)
    y = 3 - 2 * (x > rng.uniform(0.2, 0.8)) + 0.5 * rng.normal(size=80)
    x = (x + origin) * unit
    found = cfr.fit_formula(f"a + b*{step}", x, y, names=["x"]).model.parameters
    low, high, before, after = best_split(x, y)
    assert low < found["c"] < high
    assert [found["a"], found["b"]] == pytest.approx([before, after - before])


@pytest.mark.parametrize("noise", [0.1, 0.7])
def test_the_error_of_a_break_is_how_far_it_strays(noise):
    misses, errors = [], []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        x, place = rng.uniform(0, 1, 150), rng.uniform(0.4, 0.6)
        y = (x > place) + noise * rng.normal(size=150)
        start = {"a": 0, "b": 1, "c": 0.5}
        model = cfr.fit_formula("a + b*step(x - c)", x, y, names=["x"], start=start).model
        misses.append(model.parameters["c"] - place)
        errors.append(model.standard_errors["c"])
    assert 0.6 < np.sqrt(np.mean(np.square(np.divide(misses, errors)))) < 1.4


def test_a_break_keeps_its_bounds():
    x = np.linspace(0, 1, 41)
    fit = cfr.fit_formula("a*step(x - c)", x, 2.0 * (x > 0.31), names=["x"], bounds={"c": (0.5, 1)})
    assert 0.5 <= fit.model.parameters["c"] <= 0.525


def test_a_break_may_stand_twice():
    x = np.linspace(0, 10, 60)
    y = np.where(x < 6.2, 2 * x, 30 - x)
    model = cfr.fit_formula("a*x*step(c - x) + (b - x)*step(x - c)", x, y, names=["x"]).model
    assert model.predict(x) == pytest.approx(y, abs=1e-9)


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("a + b*min(x, c)", lambda x, a, b, c: a + b * np.minimum(x, c)),
        ("a + b*max(x - c, 0)", lambda x, a, b, c: a + b * np.maximum(x - c, 0)),
        ("a*erf(b*(x - c))", lambda x, a, b, c: a * erf(b * (x - c))),
    ],
)
def test_kinks_and_erf_agree_with_scipy(text, function):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 100)
    y = function(x, 2, 0.7, 4) + 0.05 * rng.normal(size=100)
    values, covariance = curve_fit(function, x, y, [2, 0.7, 4])
    model = cfr.fit_formula(text, x, y, names=["x"]).model
    assert list(model.parameters.values()) == pytest.approx(values, rel=1e-5)
    assert list(model.standard_errors.values()) == pytest.approx(np.diag(covariance) ** 0.5, 1e-3)


def test_a_parameter_or_a_column_may_be_named_step():
    x = np.arange(10.0)
    model = cfr.fit_formula("a + step*step(x - 4.5)", x, 1 + 2 * (x > 4), names=["x"]).model
    assert model.parameters == pytest.approx({"a": 1, "step": 2})
    model = cfr.fit_formula("a*step", x, 2 * x, names=["step"]).model
    assert model.parameters == pytest.approx({"a": 2})


def test_a_printed_step_reads_back_and_is_saved(tmp_path):
    x = np.linspace(0, 1, 21)
    model = cfr.fit_formula("a*step(x - c)", x, 2.0 * (x > 0.41), names=["x"]).model
    assert model.formula(precision=6) == "2.0*heaviside(x - 0.43, 1)"
    assert cfr.fit_formula(f"k*{model.formula()}", x, x, names=["x"]).model.size == model.size + 2
    model.save(tmp_path / "step.json")
    assert cfr.load(tmp_path / "step.json").predict([0.42, 0.43, 0.5]) == pytest.approx([0, 2, 2])


@pytest.mark.parametrize(
    ("name", "law", "values"),
    [
        ("step", lambda x: 2.0 * (x > 4.15) - 1, [2, 4.15, -1]),
        ("hinge", lambda x: 3 * np.maximum(x - 6.23, 0) + 1, [3, 6.23, 1]),
        ("plateau", lambda x: 2 * np.minimum(x, 3.33), [2, 3.33]),
        (
            "2 harmonics",
            lambda x: np.sin(5 * x + 1) + 0.3 * np.sin(10 * x - 2) + 4,
            [1, 5, 1, 0.3, -2, 4],
        ),
    ],
)
def test_fits_by_name(name, law, values):
    x = np.linspace(0, 10, 101)
    assert list(cfr.fit_formula(name, x, law(x)).model.parameters.values()) == pytest.approx(values)
