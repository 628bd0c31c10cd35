"""Every export, evaluated by another program, gives what predict gives."""

from itertools import product

import numpy as np
import pytest
import sympy
from hypothesis import given
from model_kit import (
    BINARY,
    UNARY,
    by_c,
    by_numpy,
    by_spreadsheet,
    by_sympy,
    fraction_model,
    model_of,
    quick,
    trees,
)
from numpy.testing import assert_allclose, assert_array_equal

from cfr.export import FORMATS

X = np.array(
    [[-2.5, 2.0], [-1.5, -3.0], [-0.5, 0.7], [-0.3, -1.0], [0.5, -0.4], [0.8, 3.0], [2.5, 1.3]]
)
CASES = [
    3.0,
    ("add", np.pi, "x"),
    *[(operator, "x") for operator in UNARY],
    *[(operator, ("sub", "x", "z")) for operator in ("neg", "square", "ceil", "round")],
    *[(operator, "x", "z") for operator in BINARY],
    *[(outer, "z", (inner, 1.7, "x")) for outer, inner in product(BINARY, BINARY)],
    *[(outer, (inner, 1.7, "x"), "z") for outer, inner in product(BINARY, BINARY)],
    *[(operator, "z", ("mul", -2.0, "x")) for operator in BINARY],
    *[(operator, "z", ("ceil", "x")) for operator in ("sub", "mul")],
    ("neg", ("square", "x")),
    ("neg", ("pow", "x", 2.0)),
    ("square", ("neg", "x")),
    ("sub", 1.0, ("square", "x")),
    ("neg", ("neg", "x")),
    ("neg", -2.0),
    ("pow", -2.0, 2.0),
    ("pow", "x", -1.0),
    ("mul", ("div", 1.0, 2.0), "x"),
    ("div", "x", -1.5e-30),
    ("mul", 1e30, "x"),
]
MODELS = [model_of(tree) for tree in CASES] + [
    fraction_model(depth=3),
    fraction_model(base=2.0),
    fraction_model(depth=0, rounding=2),
]
EVALUATORS = [by_numpy, by_sympy, by_spreadsheet]


@pytest.mark.parametrize("evaluate", EVALUATORS)
def test_every_operator_and_pairing(evaluate):
    for model in MODELS:
        assert_allclose(evaluate(model, X), model.predict(X), rtol=1e-13, err_msg=str(model))


def test_every_operator_and_pairing_in_c(tmp_path):
    for model, values in zip(MODELS, by_c(MODELS, X, tmp_path), strict=True):
        assert_allclose(values, model.predict(X), rtol=1e-14, err_msg=str(model))


def test_rational_form_at_full_precision_is_the_model():
    for model in MODELS:
        assert_allclose(by_numpy(model, X, "rational"), model.predict(X), rtol=1e-13)


def test_round_is_exact_at_the_edges():
    edges = np.array([0.49999999999999994, 0.5, 1.5, 2.4999999999999996, 2.0**52 + 1, np.inf])
    rows = np.concatenate([edges, -edges])[:, None]
    model = model_of(("round", "x"), ["x"])
    assert_array_equal(model.predict(rows)[:5], [0, 1, 2, 2, 2.0**52 + 1])
    assert_array_equal(by_numpy(model, rows), model.predict(rows))


@pytest.mark.parametrize(
    "constant",
    [
        ("div", 1.0, 0.0),
        ("div", -1.0, ("sub", 2.0, 2.0)),
        ("pow", -2.0, 0.5),
        ("pow", 0.0, -1.0),
        ("pow", 10.0, 400.0),
        ("square", 1e200),
    ],
)
def test_python_neither_raises_nor_turns_complex_on_constants(constant):
    model = model_of(("add", "x", constant))
    assert not np.isfinite(model.predict(X)).any()
    assert_array_equal(by_numpy(model, X), model.predict(X))


@quick(300)
@given(
    trees(["neg", "square", "sqrt", "abs", "floor", "ceil", "round"], ["add", "sub", "mul", "div"])
)
def test_python_is_bit_for_bit_on_correctly_rounded_operators(tree):
    model = model_of(tree)
    assert_array_equal(by_numpy(model, X), model.predict(X))


def nudged(tree, factor):
    if isinstance(tree, tuple):
        tree = (tree[0], *(nudged(operand, factor * 1.1) for operand in tree[1:]))
    return ("mul", tree, 1 + factor)


def stable_rows(tree):
    """Rows where no subtree is infinite, undefined or sensitive to the last digits."""
    values = model_of(tree).predict(X)
    stable = np.abs(values) < 1e100
    for factor in (1e-14, -1e-14):
        stable &= np.isclose(model_of(nudged(tree, factor)).predict(X), values, rtol=1e-10, atol=0)
    for operand in tree[1:] if isinstance(tree, tuple) else ():
        stable &= stable_rows(operand)
    return stable


def test_random_trees(tmp_path):
    cases = []

    @quick(120)
    @given(trees())
    def check(tree):
        model, stable = model_of(tree), stable_rows(tree)
        if stable.any():
            cases.append((model, stable))
            for evaluate in EVALUATORS:
                values = evaluate(model, X[stable])
                assert_allclose(values, model.predict(X[stable]), rtol=1e-9, atol=1e-14)

    check()
    assert len(cases) > 50
    compiled = by_c([model for model, _ in cases], X, tmp_path)
    for (model, stable), values in zip(cases, compiled, strict=True):
        assert_allclose(values[stable], model.predict(X[stable]), rtol=1e-9, err_msg=str(model))


def test_sympy_has_real_symbols_and_every_bit_of_a_constant():
    model = model_of(("mul", 0.1 + 0.2, "x"))
    assert model.to_sympy().free_symbols == {sympy.Symbol("x", real=True)}
    assert_array_equal(by_sympy(model, X), model.predict(X))


def test_sympy_has_whole_exponents():
    x = sympy.Symbol("x", real=True)
    cubic = model_of(("add", ("pow", "x", 3.0), ("pow", ("mul", 2.0, "x"), ("add", 1.0, 1.0))))
    assert sympy.Poly(cubic.to_sympy(), x).degree_list() == (3,)
    assert model_of(("pow", "x", ("neg", 2.0))).to_sympy() == 1 / x**2
    assert model_of(("pow", ("add", "x", "x"), 1e300)).to_sympy().has(x)


def test_sympy_takes_a_division_by_zero():
    assert model_of(("div", 1.0, 0.0)).to_sympy() == sympy.zoo


@pytest.mark.parametrize(("depth", "inputs"), [(100, 5), (1, 1000)])
def test_deep_and_wide_fractions(depth, inputs):
    model = fraction_model(depth, names=[f"x{column}" for column in range(inputs)])
    rows = np.random.default_rng(0).normal(size=(3, inputs))
    assert_array_equal(by_numpy(model, rows), model.predict(rows))
    assert all(len(model.formula(format)) > model.size for format in FORMATS.keys() - {"excel"})
    assert model.formula("latex").count("frac{") == depth
    symbols = [node for node in leaves(model.to_sympy()) if node.is_Symbol]
    assert len(symbols) == model.fraction.active[:, :-1].sum()


def leaves(expression):
    pending = [expression]
    while pending:
        node = pending.pop()
        pending.extend(node.args)
        if not node.args:
            yield node
