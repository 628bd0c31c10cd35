"""Extreme units, large offsets and degenerate columns, for every method."""

import numpy as np
import pytest
from engine_kit import CLASSICS, METHODS, brief, engine

import cfr

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 4, (100, 3))


@pytest.fixture(params=METHODS)
def method(request):
    return request.param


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
    for x in low + width * np.random.default_rng(1).random((4, 100)):
        assert cfr.Engine(method).fit(x, 2 * x + 3).model.formula() == "2.0*x0 + 3.0"


YEARS = 1950 + 70 * (X[:, 0] - 1) / 3
TIMES = 1.7e9 + 86_400 * (X[:, 1] - 1) / 3
FAR_LAWS = {
    "growth": (YEARS, 3 * np.exp(0.06 * (YEARS - 1950)) + 5, 10),
    "decay": (TIMES, 4 * np.exp((1.7e9 - TIMES) / 2e4) + 1, 10),
    "hyperbola": (TIMES, 1e4 / (TIMES - 1.7e9 + 1e4), 5),
    "season": (TIMES, 2 * np.cos(TIMES * np.pi / 21_600) + 1, 10),
}


@pytest.mark.parametrize("method", ["gp", "grammar", "auto"])
@pytest.mark.parametrize("law", FAR_LAWS)
def test_a_law_of_years_or_unix_times_has_no_spare_part(method, law):
    x, y, size = FAR_LAWS[law]
    model = cfr.Engine(method, effort=0.5).fit(x, y).model
    assert model.predict(x) == pytest.approx(y, abs=1e-8 * y.std())
    assert model.size == size


@pytest.mark.parametrize("seed", range(3))
def test_spare_constants_are_pruned_beside_a_shifted_exponential(seed):
    y = np.exp(78 - 0.04 * YEARS) * X[:, 1] + 0.003 * np.random.default_rng(seed).normal(size=100)
    start = "exp(78 - 0.04*x0)*(x1 + 0.001) + 0.001*x2 + 0.001"
    search = cfr.Engine("gp", start=start, generations=1, population=4)
    assert search.fit(np.column_stack([YEARS, X[:, 1:]]), y).model.size == 10


def test_constant_and_duplicate_columns(method):
    x = np.column_stack([np.full(100, 7.0), X[:, 0], X[:, 0], X[:, 1]])
    formula = cfr.Engine(method).fit(x, X[:, 0] - 0.5 * X[:, 1]).model.formula()
    assert formula.replace("x2", "x1") == "x1 - 0.5*x3"


@pytest.mark.parametrize("method", [*METHODS, "classic cfr"])
@pytest.mark.parametrize("value", [0.1, 0.0])
def test_a_constant_target(method, value):
    model = engine(method).fit(X, np.full(100, value)).model
    # The classic preset doesn't round its constants.
    assert model.formula(precision=None if method in METHODS else 14) == str(value)


@pytest.mark.parametrize("shape", [(3, 1), (3, 3), (6, 40)])
def test_few_rows_give_a_small_finite_model(method, shape):
    x, y = (
        np.random.default_rng(1).normal(size=shape),
        np.random.default_rng(2).normal(size=shape[0]),
    )
    model = cfr.Engine(method, effort=0.1).fit(x, y).model
    assert model.size <= 5
    assert np.isfinite(model.predict(x)).all()


AWKWARD = {
    "a constant target": (X, np.full(100, 0.1)),
    "idle columns": (np.column_stack([np.zeros(100), X[:, 0], X[:, 0]]), np.sqrt(X[:, 0])),
    "three rows": (X[:3, 0], X[:3, 1]),
    "more columns than rows": (X[:40].T, X[-1]),
    "a tiny target": (X, 1e-30 * X[:, 0] * X[:, 1]),
    "a huge target": (X, 1e30 * X[:, 0] * X[:, 1]),
    "tiny inputs": (1e-30 * X, 2 * X[:, 1] + 3),
    "huge inputs": (1e30 * X, 2 * X[:, 1] + 3),
    "a Unix time": (1.7e9 + 1e6 * X, X[:, 1]),
}


@pytest.mark.parametrize("method", CLASSICS)
@pytest.mark.parametrize("case", AWKWARD)
def test_a_classic_front_is_finite_and_true_to_its_errors(method, case):
    # The published algorithms work in raw units, so a close fit is not to be expected.
    x, y = AWKWARD[case]
    for entry in brief(method).fit(x, y).front:
        error = np.mean((entry.model.predict(x) - y) ** 2)
        assert np.isfinite(error)
        assert entry.loss == pytest.approx(error, rel=1e-6, abs=1e-24 * np.mean(y**2))


@pytest.mark.parametrize("normalisation", ["none", "min-max", "z-score", "decimal"])
@pytest.mark.parametrize(("low", "width", "within"), [(1e3, 10, 1e-5), (1.7e9, 1e6, 0.1)])
def test_large_offsets_in_a_classic_fraction(normalisation, low, width, within):
    x = low + width * X[:, 0]
    line = brief("classic cfr", normalisation=normalisation, depth=0, generations=20)
    coefficients = line.fit(x, 2 * x + 3).model.fraction.coefficients[0]
    assert coefficients == pytest.approx([2, 3], abs=within)


@pytest.mark.parametrize("k", [1e-30, 1e30])
def test_extreme_units_in_a_normalised_classic_fraction(k):
    line = brief("classic cfr", normalisation="z-score", depth=0, generations=20)
    coefficients = line.fit(X[:, 0], k * (2 * X[:, 0] + 3)).model.fraction.coefficients[0]
    assert coefficients / k == pytest.approx([2, 3])


@pytest.mark.parametrize("method", CLASSICS)
def test_a_target_of_zeros_is_not_called_exact_before_it_is(method):
    result = brief(method).fit(X, np.zeros(100))
    assert result.stop_reason != "exact" or np.abs(result.model.predict(X)).max() < 1e-10


def test_the_best_of_many_idle_inputs_is_seldom_taken_for_a_cause():
    sizes = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        x, y = rng.normal(size=(10, 40)), rng.normal(size=10)
        sizes.append(cfr.Engine("gp", effort=0.1).fit(x, y).model.size)
    assert sizes.count(1) >= 8
