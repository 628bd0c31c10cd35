"""What genetic programming finds, and the effect of its options."""

import re

import numpy as np
import pytest

import cfr

RNG = np.random.default_rng(0)
X = RNG.uniform(0.5, 3, (200, 3))
FRESH = RNG.uniform(X.min(0), X.max(0), (20_000, 3))
NOISE = RNG.normal(size=200)
Y = np.sin(np.sin(2 * X[:, 0]) * X[:, 1]) + np.exp(-X[:, 2]) + 0.05 * NOISE
PRESETS = pytest.mark.parametrize("preset", ["default", "classic"])


def fit(x=X, y=Y, **options):
    return cfr.Engine("gp", **({"generations": 10} | options)).fit(x, y)


@pytest.mark.parametrize("law", ["2.0*x0 + 3.0", "0.5*x0*x1**2", "x2 + sin(x0*x1)", "x0/(x1 + x2)"])
def test_a_law_is_found_as_a_person_would_write_it(law):
    y = eval(law, vars(np) | {f"x{i}": column for i, column in enumerate(X.T)})
    result = cfr.Engine("gp", generations=2_000).fit(X, y)
    assert (result.model.formula(), result.stop_reason) == (law, "exact")


def test_noise_is_not_fitted():
    assert fit(y=NOISE, generations=40).model.size == 1
    truth = np.sin(X[:, 0] * X[:, 1])
    model = fit(y=truth + 0.1 * NOISE, generations=100).model
    assert model.used == (0, 1)
    assert np.std(model.predict(X) - truth) < 0.03


@pytest.mark.parametrize("seed", range(3))
def test_every_model_is_finite_all_over_the_box(seed):
    y = Y + 0.1 * np.random.default_rng(seed).standard_t(2, len(Y))
    for entry in fit(y=y, seed=seed, generations=25).front:
        assert entry.model.poles.status == "none"
        assert np.isfinite(entry.model.predict(FRESH)).all()


@pytest.mark.parametrize("method", ["gp", "cfr"])
def test_an_outlier_gets_no_pole(method):
    y = (2 * X[:, 0] - X[:, 1] + 1e-3 * NOISE)[:40]
    y[0] += 1
    assert cfr.Engine(method, generations=200).fit(X[:40], y).model.poles.status == "none"


def test_a_grade_may_turn_out_to_be_zero():
    grades = RNG.integers(1, 10, 200)
    model = fit(grades, np.log(grades) + 0.3 * NOISE, generations=60).model
    assert abs(model.predict([0])[0]) < 5


def test_a_pole_that_the_data_shows_is_returned_and_located():
    model = fit(y=1 / (X[:, 0] - 2), generations=500).model
    assert (model.poles.status, model.poles.at[0]) == ("inside", pytest.approx(2, abs=1e-5))


@pytest.mark.parametrize("k", [1e-30, 1, 1e30])
def test_extreme_units(k):
    model = fit(x=X * [1e12, 1e-12, 1], y=k * X[:, 0] * X[:, 1], generations=300).model
    assert model.size <= 5
    assert model.predict([2e12, 0.5e-12, 0])[0] == pytest.approx(k, rel=1e-8, abs=0)


@pytest.mark.parametrize(("start", "width"), [(1000, 10), (1.7e9, 1e7)])
def test_large_offsets(start, width):
    x = start + width * X[:, 0]
    assert fit(x=x, y=2 * x + 3, generations=100).model.formula(precision=4) == "2.0*x0 + 3.0"


@PRESETS
@pytest.mark.parametrize(
    ("x", "y"),
    [(X, np.full(200, 4.5)), (np.ones((200, 2)), NOISE), (X[:3], NOISE[:3]), (X[:8].T, NOISE[:3])],
)
def test_degenerate_data_gives_a_finite_model(preset, x, y):
    model = fit(x, y, preset=preset).model
    assert np.isfinite(model.predict(x)).all()
    assert preset == "classic" or model.size <= 7


@PRESETS
@pytest.mark.parametrize(
    "options",
    [
        {"seed": 5},
        {"population": 20},
        {"tournament": 6},
        {"crossover_chance": 0.5},
        {"mutation_chance": 0.5},
        {"elitism": False},
    ],
    ids=str,
)
def test_option_changes_the_run(preset, options):
    plain, changed = (fit(preset=preset, statistics=True, **more) for more in ({}, options))
    assert changed.generations != plain.generations
    assert changed.front[-1].loss <= min(entry.loss for entry in changed.history) * (1 + 1e-4)


def test_classic_fitness_is_nrmse_and_elitism_keeps_the_best():
    def bests(**options):
        result = fit(
            preset="classic", statistics=True, generations=30, mutation_chance=1, **options
        )
        assert len(result.generations) == 30
        found = [generation.best for generation in result.generations]
        assert min(found) == pytest.approx(np.sqrt(result.chosen.loss) / Y.std())
        assert all(
            g.best <= g.mean <= g.worst and g.better + g.worse <= 30 for g in result.generations
        )
        return np.diff(found)

    assert (bests() <= 0).all()
    assert (bests(elitism="False") > 0).any()


def test_classic_constants_are_not_fitted():
    front = fit(y=100 * Y, preset="classic", generations=30).front
    constants = [v for e in front for name, v in e.model.expression.nodes if name == "constant"]
    assert constants
    assert all(0 <= value < 1 for value in constants)


def test_without_variation_the_classic_population_fills_with_copies():
    options = {"crossover_chance": 0, "mutation_chance": 0, "generations": 40}
    last = fit(preset="classic", statistics=True, **options).generations[-1]
    assert (last.duplicates, last.better, last.worse) == (29, 0, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"operators": "add,gamma"}, "operators (--operators) must be"),
        ({"forbid": "sin"}, "pairs of operators"),
        ({"forbid": "sin:atan"}, "names atan, which is not among"),
        ({"population": 4, "tournament": 5}, "is larger than population"),
        ({"loss": np.subtract, "objective": "mre"}, "both say what to minimise"),
        ({"depth": 3}, "no option 'depth'"),
    ],
)
def test_refusals_name_the_cause(options, message):
    with pytest.raises(cfr.InputError, match=re.escape(message)):
        cfr.Engine("gp", **options)
