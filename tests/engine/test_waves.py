"""No wave's argument loses its digits, and a phase stays within one turn."""

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import cfr

RNG = np.random.default_rng(1)
YEARS = 1960 + np.arange(300) / 12
SEASON = 2.7 * np.sin(2 * np.pi * YEARS - 0.4) + 0.1 * RNG.normal(size=300)


def wave_arguments(model, X):
    formula = model.to_sympy()
    columns = dict(zip(model.names, X.T, strict=True))
    for wave in formula.atoms(sympy.sin, sympy.cos):
        symbols = sorted(wave.free_symbols, key=str)
        function = sympy.lambdify(symbols, wave.args[0])
        yield np.atleast_1d(function(*(columns[str(symbol)] for symbol in symbols)))


@pytest.mark.parametrize("method", ["auto", "gp"])
@pytest.mark.parametrize("seed", range(3))
def test_a_template_finds_its_phase(method, seed):
    y = 315 + 0.8 * (YEARS - 1960) + 0.01 * (YEARS - 1960) ** 2 + SEASON
    engine = cfr.Engine(method, template="f(t) + A*sin(2*pi*t + p)", effort=0.05, seed=seed)
    found = engine.fit(YEARS, y, names=["t"]).model.parameters
    assert (found["A"], found["p"]) == pytest.approx((2.7, -0.4), abs=0.03)


def test_a_given_formula_gets_a_positive_amplitude_and_a_small_phase():
    found = cfr.fit_formula("A*sin(2*pi*t + p)", YEARS, SEASON, names=["t"]).model.parameters
    assert (found["A"], found["p"]) == pytest.approx((2.7, -0.4), abs=0.03)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(amplitude=st.floats(-18, 1), phase=st.floats(-50, 50))
def test_a_phase_stays_within_half_a_turn_of_its_start(amplitude, phase):
    start = {"A": 10**amplitude, "p": phase}
    fit = cfr.fit_formula("A*sin(2*pi*t + p)", YEARS, SEASON, names=["t"], start=start)
    assert abs(fit.model.parameters["p"] - phase) <= np.pi
    assert fit.chosen.loss < 0.012


def test_a_shift_stays_among_the_inputs():
    start = {"A": 2.0, "t0": 1970.0}
    fit = cfr.fit_formula("A*sin(2*pi*(t - t0))", YEARS, SEASON, names=["t"], start=start)
    assert fit.model.parameters["t0"] == pytest.approx(1970 + 0.4 / (2 * np.pi), abs=0.005)


def test_a_wave_without_digits_is_refused():
    with pytest.raises(cfr.InputError, match="lost its digits"):
        cfr.fit_formula("A*sin(t)", 1e18 + 1e4 * YEARS, SEASON, names=["t"])


@pytest.mark.parametrize("method", ["auto", "gp", "grammar", "mcts"])
def test_no_wave_is_a_source_of_random_numbers(method):
    """A wave that is fast enough can give each of a few levels any value."""
    rng = np.random.default_rng(2)
    levels = rng.integers(0, 8, 60)
    X = np.column_stack([rng.uniform(3, 6, 8)[levels], rng.uniform(0, 24, 60)])
    y = rng.normal(size=8)[levels] + np.exp(-0.1 * X[:, 1])
    start = "sin(3639339*x0 + 1e17)"
    for entry in cfr.Engine(method, effort=0.1, start=start).fit(X, y).front:
        for argument in wave_arguments(entry.model, X):
            assert np.abs(argument).max() < 1e12
            assert np.ptp(argument) <= 1e4 or entry.size == 6
