"""What only the rows beyond a search's sample can tell."""

import numpy as np
import pytest

import cfr

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 5, (300_000, 4))
NOISE = RNG.normal(size=len(X))
TERMS = np.column_stack([X[:, 0] * X[:, 1], X[:, 2] / X[:, 3]])


@pytest.mark.parametrize("method", ["auto", "gp", "mcts"])
def test_a_weak_term_is_found_and_fitted_to_all_rows(method):
    y = TERMS @ [1.7, 0.08] + NOISE
    result = cfr.Engine(method, effort=0.6).fit(X, y)
    assert result.model.formula(precision=1) == "2.0*x0*x1 + 0.08*x2/x3"
    assert result.fitted_rows == len(X)
    assert list(result.model.parameters.values()) == pytest.approx(np.linalg.lstsq(TERMS, y)[0])


def test_more_rows_add_no_term_that_isn_t_there():
    assert cfr.Engine("auto", effort=0.4).fit(X, 1.7 * TERMS[:, 0] + NOISE).model.size == 5


def test_the_fit_to_all_rows_follows_weights_that_drift_along_the_table():
    weights = np.linspace(0.01, 3, len(X))
    y = 1.7 * TERMS[:, 0] + NOISE
    model = cfr.Engine("gp", effort=0.4, objective="mse").fit(X, y, weights=weights).model
    slope = np.sum(weights * TERMS[:, 0] * y) / np.sum(weights * TERMS[:, 0] ** 2)
    assert list(model.parameters.values()) == pytest.approx([slope], rel=1e-9)
