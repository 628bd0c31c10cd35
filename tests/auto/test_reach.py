"""Kinds of law that the portfolio must reach, whatever their units."""

import numpy as np
import pytest

import cfr

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 5, (300, 3))
NOISE = RNG.normal(size=300)
FUNCTIONS = vars(np) | {f"x{i}": column for i, column in enumerate(X.T)}


def fit(x, y, effort=0.4, **options):
    return cfr.Engine("auto", effort=effort, **options).fit(x, y)


@pytest.mark.parametrize(
    ("law", "function", "size"),
    [
        ("x0*x1 + 3*(x2 > 2.2)", "heaviside", 12),
        ("2*minimum(x0, 3.3)", "m", 7),
        ("minimum(x0, 1.4*x1)", "m", 7),
        ("x0/x1 + 0.5*sin(47*x2)", "sin", 10),
        ("(x0 - 3)*sin(47*x2)", "sin", 8),
    ],
)
def test_breaks_and_fast_waves_among_several_inputs(law, function, size):
    curve = eval(law, FUNCTIONS)
    model = fit(X, curve + 0.05 * NOISE).model
    assert function in model.formula()
    assert model.size <= size
    assert np.median(np.abs(model.predict(X) - curve)) < 0.01


def test_a_step_is_at_a_round_place_and_is_named():
    x = np.linspace(0.003, 1, 100)
    model = fit(x, (x < 0.4) + 0.05 * NOISE[:100]).model
    assert (model.formula(), model.shape) == ("heaviside(0.4 - x0, 1)", "step")
    assert model.shape_parameters["place"] == pytest.approx((0.4, 0.01 / 12**0.5), rel=0.1)


def test_a_standard_curve_of_a_group_of_inputs():
    y = X[:, 0] * np.exp(-np.exp(1.3 * (2.2 - X[:, 1])))
    assert fit(X, y, effort=1).stop_reason == "exact"


@pytest.mark.parametrize("method", ["gp", "mcts"])
def test_other_searches_take_breaks_on_request(method):
    y = np.maximum(X[:, 0], 3.5) + 2 * (X[:, 1] > 2.5)
    model = cfr.Engine(method, operators="add,sub,mul,max,step").fit(X, y).model
    assert model.predict(X) == pytest.approx(y, abs=1e-8)


@pytest.mark.parametrize("seed", range(4))
def test_planck_s_curve_in_any_units(seed):
    unit, height = 10 ** np.random.default_rng(seed).uniform(-20, 20, 2)
    x = np.linspace(0.3, 8, 60)
    result = fit(unit * x, height * x**3 / np.expm1(x), effort=1)
    assert result.stop_reason == "exact"
    assert result.model.size <= 13


@pytest.mark.parametrize("seed", range(3))
def test_a_resonance_in_inputs_of_either_sign_that_span_decades(seed):
    rng = np.random.default_rng(seed)
    sizes = 10 ** (rng.uniform(0, 2, (400, 3)) + np.array([-11, 9, 9]))
    charge, own, driven = (inputs := sizes * rng.choice([-1, 1], sizes.shape)).T
    model = fit(inputs, 3e7 * charge / (own**2 - driven**2), effort=1).model
    assert model.predict(2 * inputs) == pytest.approx(1.5e7 * charge / (own**2 - driven**2), 1e-6)


@pytest.mark.parametrize(
    "law",
    ["2.3*log(x0*x1 + 1.7*x2**2)", "3*tanh(x0*x1/9 - x2/4)", "7/(1 + exp(2 - x0*x1/3 + x2/2))"],
)
def test_outer_functions(law):
    result = fit(X, eval(law, FUNCTIONS), effort=1)
    assert result.stop_reason == "exact"
    assert result.model.size <= 20


def test_a_ratio_of_polynomials_with_no_constant_term():
    u, v = 10 * X[:, 0], 4 * X[:, 1]
    y = 0.2 * u * (1 - u / 50) - 0.004 * u * v - 0.015 * u * v**2 / (v + 0.6 * u)
    assert fit(np.column_stack([u, v]), y, effort=1).stop_reason == "exact"


@pytest.mark.parametrize("seed", range(4))
def test_no_break_serves_the_last_two_rows(seed):
    x, noise = np.linspace(1, 9, 40), np.random.default_rng(seed).normal(size=40)
    noise[-2:] = 3.5
    assert not {"step", "min", "max"} & {
        kind for kind, _ in fit(x, 2 * x + 0.1 * noise).model.expression.nodes
    }
