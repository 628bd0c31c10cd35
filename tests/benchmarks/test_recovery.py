"""The benchmarks' checks for a recovered law must neither flatter nor be unfair."""

import signal
from collections import Counter

import numpy as np
import pytest
import sympy
from benchmark_kit import model_of

import cfr
from cfr import _core
from common import recovery
from common.nodes import evaluate, nodes_of
from suite.laws import applied_laws

APPLIED = applied_laws()
each_applied_law = pytest.mark.parametrize("law", APPLIED, ids=map(str, range(len(APPLIED))))


def law_of(formula, low=1, high=5):
    return recovery.Law("law", formula, ("x", "y"), (low, low), (high, high))


def changed(model, factors):
    nodes = [(k, v * factors.get(i, 1)) for i, (k, v) in enumerate(model.expression.nodes)]
    return cfr.Model(_core.Expression(nodes), model.names)


def constants(model):
    return {
        i: value for i, (kind, value) in enumerate(model.expression.nodes) if kind == "constant"
    }


@pytest.mark.parametrize(
    ("law", "model", "level"),
    [
        ("x*y", "y*x", 0),
        ("x*y", "1.00001*y*x", 0),
        ("x*y", "1.005*x*y", 0.01),
        ("x*y", "x*y + 1e-5", 0),
        ("x*y", "1e-5 + x*y", 0),
        ("x*y", "-(0.02 - x*y)", 0.01),
        ("x*y + x", "x*y - 1e-5 + x", 0),
        ("3*x*y", "3*(1e-5 + x*y)", 0),
        ("x*y/3", "(1e-5 + x*y)/3", 0),
        ("x*sqrt(y)", "x*y^0.5", 0),
        ("x*sqrt(y)", "x*y^0.502", 0.01),
        ("x*y**1.503", "x*y^1.504", 0.01),
        ("1e30*x*y", "1.00002e30*x*y", 0),
        ("1e-30*x*y", "1.00002e-30*x*y", 0),
        ("3e12*x*exp(-1e-12*y**17)", "3.01e12*x*exp(-1.002e-12*y^17)", 0.01),
        ("y/(x - 0.9)", "y/(x - 0.9002)", 0.01),
        ("6*x*y + 2*x", "2.001*x*(3.002*y + 0.999)", 0.01),
    ],
)
def test_the_law_is_recovered_however_it_is_written(law, model, level):
    assert recovery.is_recovered(model_of(model), law_of(law), level)


@pytest.mark.parametrize(
    ("law", "model", "level"),
    [
        ("x*y", "x*y + 0.5*x", 0),
        ("x*y", "7*x*y", 0),
        ("x*y", "1.005*x*y", 0),
        ("x*y", "0", 0),
        ("x*y", "log(-x)", 0),
        ("x*y", "exp(700*x)", 0),
        ("x*y", "x*y + 1e-7*x", 0),
        ("x*y", "(x + 0.001)*y", 0.01),
        ("x*y", "x*y + x/1e9", 0),
        ("x*y", "x*y*tanh(30*x)", 0),
        ("x*y", "50*y*sin(0.02*x)", 0.01),
        ("x*y", "1000*y*sin(0.001*x)", 0),
        ("x*y", "1000*y*log(1 + 0.001*x)", 0.01),
        ("x*y", "x*y*(sin(x)^2 + cos(x)^2)", 0),
        ("x*y**0.502", "x*sqrt(y)", 0.01),
        ("x*y**1.503", "x*y^1.5", 0.01),
        ("x*y**-1.503", "x*y^-1.5", 0.01),
    ],
)
def test_a_likeness_is_not_recovered(law, model, level):
    assert not recovery.is_recovered(model_of(model), law_of(law), level)


def test_the_law_must_hold_beyond_its_ranges():
    assert not recovery.is_recovered(model_of("abs(x)*y"), law_of("x*y", low=0))


def test_whole_powers_of_negative_inputs_are_refitted_around():
    law = law_of("2*x**3 + y**-2", low=-3, high=-1)
    assert recovery.is_recovered(model_of("2.002*x^3 + y^-2"), law, 0.01)


@pytest.mark.parametrize(
    ("law", "model", "solved"),
    [
        ("x*y", "y*x", True),
        ("x*y", "x*y + 0.7", True),
        ("x*y", "1.1*x*y", True),
        ("x*y", "1.0004*x*y + 0.0004*x + 2", True),
        ("x*y + x", "x*(y + 1)", True),
        ("x*y", "x*y*(sin(x)^2 + cos(x)^2)", True),
        ("x**2*sqrt(y) + x", "x^2.0001*y^0.4999 + x", True),
        ("x/3 + y", "0.33333*x + y", True),
        ("x/(4*pi) + y", "0.0796*x + y", True),
        ("sin(2*pi*x/y)", "sin(6.28319*x/y)", True),
        ("x*y", "1.1*x*y + 0.7", False),
        ("x*y", "x*y + 0.002*x", False),
        ("x*y", "x*y + 0.5*x", False),
        ("x*y", "7*x*y", False),
        ("x*y", "x*y + 5", False),
        ("x*y", "0", False),
        ("x*y", "log(-x)", False),
        ("1e-6*x*y", "1e-6*x*y", False),
    ],
)
def test_srbench_criterion(law, model, solved):
    assert recovery.is_symbolic_solution(model_of(model), law_of(law), seconds=60) is solved


def test_inputs_are_matched_by_position_whatever_their_names():
    law = recovery.Law("law", "gamma/E", ("gamma", "E"), (1, 1), (5, 5))
    assert recovery.is_symbolic_solution(model_of("gamma/E", law.names), law)
    assert recovery.is_symbolic_solution(model_of("x/y"), law)


def test_a_hang_is_a_miss_and_a_plain_miss_needs_no_algebra(monkeypatch):
    calls = []

    def hang(expression, **_):
        calls.append(expression)
        while True:
            pass

    monkeypatch.setattr(sympy, "simplify", hang)
    assert not recovery.is_symbolic_solution(model_of("x*y + sin(3*x)"), law_of("x*y"))
    assert not calls
    assert not recovery.is_symbolic_solution(model_of("x*y"), law_of("x*y"), seconds=0.5)
    assert calls
    assert signal.getsignal(signal.SIGPROF) == signal.SIG_DFL
    assert signal.getitimer(signal.ITIMER_PROF) == (0, 0)


def test_the_applied_laws_are_ten_from_each_field():
    fields = Counter(name.split("_")[0] for name in {law.name for law in APPLIED})
    assert fields == {"chemistry": 10, "biology": 10, "engineering": 10}


@each_applied_law
def test_each_part_of_an_applied_law_shows_in_its_data(law):
    X, y = law.draw(np.random.default_rng(0))
    model = model_of(law.formula, law.names)
    assert len(y) == recovery.ROWS
    np.testing.assert_allclose(model.predict(X), y, rtol=1e-9)
    for column in range(len(law.names)):
        held = np.where(np.arange(X.shape[1]) == column, X.mean(axis=0), X)
        assert np.std(law.values(held) - y) > 0.01 * np.std(y)
    for i in constants(model):
        assert not np.all(np.abs(changed(model, {i: 1.5}).predict(X) - y) < 0.01 * np.std(y))


@each_applied_law
def test_an_applied_law_is_recovered_from_inexact_constants(law):
    model, rng = model_of(law.formula, law.names), np.random.default_rng(0)
    assert recovery.is_recovered(model, law)
    factors = {i: 1 + 1e-4 * rng.normal() for i, value in constants(model).items() if value % 0.5}
    assert recovery.is_recovered(changed(model, factors), law, 0.01)


@pytest.mark.parametrize(
    "formula",
    [
        "-x + y*2 - x/y + x^y + square(x)",
        "sqrt(x) + exp(y) + log(x) + sin(y) + cos(x) + tanh(y)",
        "abs(x - y) + asin(x/9) + acos(y/9) + atan(x) + floor(x) + ceil(y) + round(x)",
        "3",
    ],
)
def test_the_criteria_evaluate_a_model_as_it_predicts(formula):
    model, X = model_of(formula), np.random.default_rng(0).uniform(1, 5, (50, 2))
    np.testing.assert_allclose(evaluate(nodes_of(model), X), model.predict(X), rtol=1e-12)
