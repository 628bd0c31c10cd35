"""Derivatives, against SymPy and finite differences."""

import numpy as np
import pytest
import sympy
from hypothesis import given
from model_kit import BINARY, UNARY, by_numpy, model_of, quick, trees
from numpy.testing import assert_allclose

import cfr

X = np.random.default_rng(0).uniform(0.1, 0.9, size=(20, 2))
INNER = ("sub", ("mul", 0.7, ("mul", "x", "z")), -0.2)
EACH = [(f, INNER) for f in UNARY] + [(f, INNER, ("sin", "x")) for f in BINARY]


def differences(model, step):
    with np.errstate(all="ignore"):
        shift = np.array([step, 0])
        return (model.predict(X + shift) - model.predict(X - shift)) / (2 * step)


@pytest.mark.parametrize("tree", EACH, ids=lambda tree: tree[0])
def test_every_operator(tree):
    model = model_of(tree)
    slope = model.derivative("x")
    assert_allclose(slope.predict(X), differences(model, 1e-6), rtol=1e-7, atol=1e-8)
    assert_allclose(slope.predict(X), by_numpy(slope, X))
    if tree[0] not in ("floor", "ceil", "round", "step"):
        symbols = sympy.symbols("x z", real=True)
        exact = sympy.lambdify(symbols, model.to_sympy().diff(symbols[0]))
        assert_allclose(slope.predict(X), exact(*X.T), rtol=1e-12)


@quick(300)
@given(trees())
def test_any_tree(tree):
    model = model_of(tree)
    fine, coarse = differences(model, 1e-6), differences(model, 1e-5)
    smooth = np.isfinite(fine) & np.isclose(fine, coarse, 1e-6) & (np.abs(model.predict(X)) < 1e3)
    slope = model.derivative("x").predict(X)
    smooth &= np.isfinite(slope)  # The chain rule has none where a part is infinite, as in 1/(x/0)
    assert_allclose(slope[smooth], fine[smooth], rtol=1e-4, atol=1e-5)


def test_it_is_a_simplified_model(tmp_path):
    model = model_of(("add", ("pow", "T (K)", 3.0), "z"), ("T (K)", "z", "unused"))
    slope = model.derivative("T (K)")
    assert slope == model.derivative("T_K")
    assert [str(slope), str(slope.derivative("T_K"))] == ["3.0*T_K**2", "6.0*T_K"]
    assert [str(model.derivative(name)) for name in ("z", "unused")] == ["1.0", "0.0"]
    assert slope.predict([[-2, 0, 0], [0, 0, 0]]).tolist() == [12, 0]
    slope.save(tmp_path / "slope.json")
    assert cfr.load(tmp_path / "slope.json") == slope
    with pytest.raises(cfr.InputError, match="no input 'w'"):
        model.derivative("w")
