"""Extreme units, large offsets and degenerate columns, for every method."""

import numpy as np
import pytest

import cfr

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 4, (100, 3))

pytestmark = pytest.mark.parametrize("method", ["auto", "cfr", "gp", "grammar", "mcts"])


@pytest.mark.parametrize("k", [1e-30, 1.0, 1e30])
def test_extreme_units_of_the_target(method, k):
    law = "x0/x1" if method == "cfr" else "x0*x1"
    model = cfr.Engine(method).fit(X, k * eval(law, {"x0": X[:, 0], "x1": X[:, 1]})).model
    assert model.formula() == (law if k == 1 else f"{k}*{law}")


@pytest.mark.parametrize("k", [1e-30, 1e30])
def test_extreme_units_of_the_inputs(method, k):
    model = cfr.Engine(method).fit(k * X, 2 * X[:, 1] + 3).model
    assert model.formula(precision=9) == f"{2 / k:.9g}*x1 + 3.0"


@pytest.mark.parametrize(("low", "width"), [(1e3, 10), (1.7e9, 1e6)])
def test_large_offsets(method, low, width):
    x = low + width * RNG.random(100)
    assert cfr.Engine(method).fit(x, 2 * x + 3).model.formula() == "2.0*x0 + 3.0"


def test_constant_and_duplicate_columns(method):
    x = np.column_stack([np.full(100, 7.0), X[:, 0], X[:, 0], X[:, 1]])
    formula = cfr.Engine(method).fit(x, X[:, 0] - 0.5 * X[:, 1]).model.formula()
    assert formula.replace("x2", "x1") == "x1 - 0.5*x3"


def test_a_constant_target(method):
    assert cfr.Engine(method).fit(X, np.full(100, 0.1)).model.formula() == "0.1"


@pytest.mark.parametrize("shape", [(3, 1), (3, 3), (6, 40)])
def test_few_rows_give_a_small_finite_model(method, shape):
    x, y = (
        np.random.default_rng(1).normal(size=shape),
        np.random.default_rng(2).normal(size=shape[0]),
    )
    model = cfr.Engine(method, effort=0.1).fit(x, y).model
    assert model.size <= 5
    assert np.isfinite(model.predict(x)).all()
