"""What the default preset finds."""

from pathlib import Path

import numpy as np
import pytest
import sympy

import cfr

ARGON = np.loadtxt(Path(__file__).parents[2] / "TestData/Argon.csv", delimiter=",", skiprows=1)
X = np.random.default_rng(0).uniform(-1, 3, (200, 3))
FRESH = np.random.default_rng(1).uniform(X.min(0), X.max(0), (20_000, 3))


def noise(seed=2, rows=200):
    return np.random.default_rng(seed).normal(size=rows)


@pytest.mark.parametrize(
    "law",
    [
        lambda a, b, c: (1 + 2 * a) / (4 + b + 0.5 * c),
        lambda a, b, c: 3 * a / (2 + a),
        lambda a, b, c: 1 / (1 + a * a),
        lambda a, b, c: a * b,
        lambda a, b, c: a + (b + 1) / (c + 5 + (a - 1) / (b + 3)),
    ],
)
def test_planted_rational_function_is_found_exactly(law):
    result = cfr.Engine().fit(X, law(*X.T))
    assert result.stop_reason == "exact"
    assert result.model.poles.status == "none"
    np.testing.assert_allclose(result.model.predict(FRESH), law(*FRESH.T), rtol=1e-8, atol=1e-8)


def test_exact_fit_has_the_planted_coefficients_and_no_others():
    model = cfr.Engine().fit(X, (1 + 2 * X[:, 0]) / (4 + X[:, 1])).model
    assert sympy.sympify(model.formula(precision=9)) == sympy.sympify("(2.0*x0 + 1.0)/(x1 + 4.0)")


def test_argon_is_fitted_to_a_fraction_of_a_wavenumber():
    y, x = ARGON.T
    model = cfr.Engine().fit(x, y).model
    assert np.mean((model.predict(x) - y) ** 2) < 0.02
    between = model.predict(np.linspace(x[0], x[-1], 100_001))
    assert y.min() - 1 < between.min() < between.max() < y.max() + 1


@pytest.mark.parametrize("seed", range(4))
def test_no_model_on_the_front_has_a_pole_in_the_box(seed):
    # Heavy tails tempt a fit to spike at single rows.
    y = np.sin(2 * X[:, 0]) * X[:, 1] + 0.1 * np.random.default_rng(seed).standard_t(2, len(X))
    front = cfr.Engine(seed=seed, generations=25).fit(X, y).front
    assert front[-1].model.fraction.depth >= 2
    for entry in front:
        assert entry.model.poles.status == "none"
        terms = entry.model.fraction.coefficients @ np.vstack([FRESH.T, np.ones(len(FRESH))])
        below, denominator = 0, 1
        for row in range(len(terms) - 1, 1, -2):
            numerator = terms[row + 1] if row + 1 < len(terms) else 0
            below, denominator = denominator, terms[row] * denominator + numerator * below
        assert np.all(denominator > 0) or np.all(denominator < 0)


@pytest.mark.parametrize("level", [0, 0.05])
def test_a_pole_that_the_data_shows_is_returned_and_located(level):
    model = cfr.Engine().fit(X[:, 0], 1 / (X[:, 0] - 2) + level * noise()).model
    assert model.poles.status == "inside"
    assert model.poles.at[0] == pytest.approx(2, abs=1e-3)


def test_pure_noise_gives_a_constant_and_idle_inputs_are_left_out():
    assert cfr.Engine(generations=40).fit(X, noise()).model.size == 1
    wide = np.random.default_rng(3).normal(size=(200, 30))
    y = wide[:, 4] / (5 + wide[:, 17]) + 0.01 * noise()
    used = cfr.Engine(generations=40).fit(wide, y).model.used
    assert {4, 17} <= set(used)
    assert len(used) <= 3  # One of 28 may look useful by chance.


@pytest.mark.parametrize("normalisation", ["none", "min-max", "z-score", "decimal"])
@pytest.mark.parametrize(("start", "width"), [(1000, 10), (1.7e9, 1e7)])
def test_scaling_does_not_leak_into_the_constants(normalisation, start, width):
    x = start + width * np.random.default_rng(0).random(60)
    model = cfr.Engine(normalisation=normalisation, generations=20).fit(x, 2 * x + 3).model
    assert model.size == 5
    assert model.fraction.coefficients[0] == pytest.approx([2, 3], rel=1e-4)


@pytest.mark.parametrize("k", [1e-30, 1, 1e30])
def test_extreme_units(k):
    model = cfr.Engine().fit(X * [1e12, 1e-12, 1], k * X[:, 0] * X[:, 1]).model
    assert model.used == (0, 1)
    assert model.predict([2e12, 0.5e-12, 0])[0] == pytest.approx(k, rel=1e-8, abs=0)


@pytest.mark.parametrize(
    ("inputs", "target", "largest"),
    [
        (X, np.full(200, 4.5), 1),
        (X, np.zeros(200), 1),
        (np.ones((200, 2)), noise(), 1),
        (np.column_stack([X[:, 0], X[:, 0], np.ones(200)]), 2 * X[:, 0] + 1, 5),
        (np.random.default_rng(0).normal(size=(8, 40)), noise(rows=8), 9),
        (X[:3], noise(rows=3), 5),
        (X[:2], noise(rows=2), 1),
    ],
)
def test_degenerate_data_gives_a_small_model(inputs, target, largest):
    model = cfr.Engine(generations=30).fit(inputs, target).model
    assert model.size <= largest
    assert np.mean((model.predict(inputs) - target) ** 2) <= np.var(target) * (1 + 1e-9) + 1e-28


def test_large_data_is_sampled_but_measured_and_guarded_in_full():
    rng = np.random.default_rng(0)
    big = rng.uniform(0, 1, (30_000, 2))
    big[-1] = [3, 1]
    y = big[:, 0] / (0.5 + big[:, 1]) + 0.05 * rng.normal(size=len(big))
    result = cfr.Engine(generations=8).fit(big, y)
    assert result.model.ranges[0, 1] == 3
    assert result.chosen.loss == pytest.approx(np.mean((result.model.predict(big) - y) ** 2))
    assert result.chosen.loss == pytest.approx(0.05**2, rel=0.03)


def test_a_certified_exact_fit_is_finite_at_the_corners():
    x = np.random.default_rng(0).uniform(0, 2, (200, 3))
    x[0, 0] = x[1, 1] = 0
    model = cfr.Engine(generations=150).fit(x, x[:, 0] / (x[:, 0] + x[:, 1] / (x[:, 2] + 1))).model
    assert model.poles.status != "none" or np.isfinite(model.predict([0, 0, 1])).all()


def test_a_precise_fit_that_stalls_starts_anew():
    # One line of descent ends above 1e-4 with each of these seeds.
    runs = (cfr.Engine(seed=seed).fit(ARGON[:, 1:], ARGON[:, 0]) for seed in range(8))
    assert any(run.chosen.loss < 8e-5 for run in runs)
