"""The effect of each option, under both presets."""

import itertools
import re

import numpy as np
import pytest

import cfr
import cfr.searches.fraction
from cfr import _core
from cfr.model import Fraction

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 5, (96, 3))
Y = 10 * X[:, 0] / (1 + X[:, 1]) + 3 * np.sin(X[:, 2]) + 0.3 * RNG.normal(size=96)
PRESETS = pytest.mark.parametrize("preset", ["default", "classic"])


def fit(preset="default", x=X, y=Y, **options):
    small = {"generations": 8, "depth": 3} | ({"delta": 0.05} if preset == "classic" else {})
    return cfr.Engine(preset=preset, **(small | options)).fit(x, y)


def mse(model, x=X, y=Y):
    return np.mean((model.predict(x) - y) ** 2)


def trace(result):
    return result.evaluations, result.model.formula()


@PRESETS
@pytest.mark.parametrize(
    "options",
    [
        {"seed": 1},
        {"mutation_rate": 1},
        {"reset": 1},
        {"local_search_every": 3},
        {"nelder_mead": "2:300:30"},
        {"local_search_rows": 50},
        {"local_search_rows": 50, "contiguous": True},
        {"window": 60},
        {"init": "avg"},
        {"init": "linreg"},
        {"regression_chance": 0.7},
        {"normalisation": "min-max"},
        {"normalisation": "decimal"},
        {"type": "logarithm"},
        {"type": "logarithm", "base": 10},
    ],
    ids=str,
)
def test_option_changes_the_run_and_still_fits(preset, options):
    result = fit(preset, **options)
    without_last = dict(list(options.items())[:-1])
    assert trace(result) != trace(fit(preset, **without_last))
    assert mse(result.model) < (0.8 if preset == "classic" else 0.3) * Y.var()


@PRESETS
def test_generations_and_depth_are_kept(preset):
    for depth in (0, 2):
        result = fit(preset, generations=5, depth=depth)
        assert (result.steps, result.stop_reason) == (5, "steps")
        assert max(entry.model.fraction.depth for entry in result.front) == depth


@PRESETS
def test_delta_is_the_classic_fitness(preset):
    assert len(fit(preset, delta=1).model.used) <= len(fit(preset, delta=0).model.used) == 3
    result = fit(
        preset, delta=0.25, y=X[:, 0] + 0.08 * X[:, 1] + 0.4 * np.sin(50 * X[:, 2]), depth=0
    )
    assert result.model.used == (0,)
    assert np.exp(result.chosen.score / len(Y)) == pytest.approx(1.25 * result.chosen.loss)


@pytest.mark.parametrize("options", [{"local_search_rows": 25}, {"window": 25}], ids=str)
def test_local_search_sees_only_some_rows(options):
    # One local search of a line, whose fit to all rows is unique.
    plain = {"preset": "classic", "depth": 0, "generations": 1, "delta": 0, "x": X[:, :1]}
    best = np.var(Y - np.polyval(np.polyfit(X[:, 0], Y, 1), X[:, 0]))
    assert fit(**plain).chosen.loss == pytest.approx(best, rel=1e-6)
    assert fit(**plain, **options).chosen.loss > best * (1 + 1e-4)


def test_linear_regression_start_is_least_squares():
    design = np.column_stack([X, np.ones(len(X))])
    options = {"depth": 0, "generations": 1, "nelder_mead": "1:1:1", "delta": 0}
    for extra in ({"init": "linreg"}, {"regression_chance": 1, "generations": 4}):
        found = fit("classic", **(options | extra)).model.fraction.coefficients[0]
        np.testing.assert_allclose(found, np.linalg.lstsq(design, Y)[0], rtol=1e-9)


def test_average_start_is_near_a_distant_target():
    options = {"y": Y + 1e6, "generations": 1, "nelder_mead": "1:1:1", "delta": 0, "depth": 0}
    # Only a start near the mean leaves the random slopes a chance to help.
    assert fit("classic", **options).model.used == ()
    assert fit("classic", init="avg", **options).model.used != ()


@PRESETS
def test_saved_solution_is_a_start_that_is_never_lost(preset, tmp_path):
    good = fit(generations=20, depth=2).model
    good.save(tmp_path / "good.json")
    options = {"generations": 1, "nelder_mead": "1:1:1", "delta": 0}
    names = ["x2", "x0", "x1"]
    engine = cfr.Engine(preset=preset, start=tmp_path / "good.json", **options)
    result = engine.fit(X[:, [2, 0, 1]], Y, names=names)
    assert result.chosen.loss <= mse(good) * (1 + 1e-9) < 0.2 * mse(fit(preset, **options).model)
    deeper = fit(preset, start=good, init="linreg", depth=4, **options)
    assert deeper.chosen.loss < 0.2 * Y.var()
    with pytest.raises(cfr.InputError, match="uses 'x2', which is not among the inputs"):
        engine.fit(X[:, :2], Y)


def test_continued_logarithm_finds_an_exponential():
    y = 3 * 10 ** (0.4 * X[:, 0])
    model = fit(y=y, type=1, base=10, generations=40).model
    assert model.fraction.base == 10
    assert "10.0**" in model.formula()
    assert mse(model, y=y) < 1e-16


@PRESETS
@pytest.mark.parametrize("more", [{}, {"normalisation": 2}, {"type": 1}, {"origin": True}], ids=str)
def test_integer_coefficients(preset, more):
    result = fit(preset, integer_only=True, **more)
    for entry in result.front:
        constants = [value for kind, value in entry.model.expression.nodes if kind == "constant"]
        assert constants == list(np.round(constants))
    assert mse(result.model) <= 1.01 * Y.var()


def test_small_planted_integers_are_found():
    y = 2 * X[:, 0] + (3 * X[:, 2] + 7) / (2 * X[:, 1] + 5)
    model = fit(y=y, integer_only=True, generations=40).model
    assert model.formula() == "2.0*x0 + (3.0*x2 + 7.0)/(2.0*x1 + 5.0)"


@PRESETS
@pytest.mark.parametrize(("number", "name"), [(1, "floor"), (2, "round"), (3, "ceil")])
def test_integer_terms(preset, number, name):
    result = fit(preset, integer_terms=number)
    kinds = [kind for kind, _ in result.model.expression.nodes]
    assert kinds.count(name) >= 1 + kinds.count("div")
    assert result.chosen.loss == pytest.approx(mse(result.model))
    assert result.chosen.loss < (0.8 if preset == "classic" else 0.1) * Y.var()
    flat = fit(preset, integer_terms=number, depth=0).model.predict(X)
    assert (flat == np.round(flat)).all()


@PRESETS
@pytest.mark.parametrize(
    "more", [{}, {"normalisation": 1}, {"type": 1}, {"integer_terms": 3}], ids=str
)
def test_through_the_origin(preset, more):
    result = fit(preset, y=Y + 5, origin=True, **more)
    assert [entry.model.predict([0, 0, 0])[0] for entry in result.front] == [0] * len(result.front)
    assert result.chosen.loss < 2 * Y.var()


@PRESETS
@pytest.mark.parametrize("meta_feature", [False, True])
def test_incremental_depth(preset, meta_feature):
    result = fit(preset, incremental_depth=True, meta_feature=meta_feature)
    losses = [stage.chosen.loss for stage in result.stages]
    assert len(losses) >= 3
    assert result.stages[0].model.fraction.depth == 0
    assert losses[1] < losses[0]
    assert result.chosen.loss == pytest.approx(mse(result.model))
    assert result.chosen.score == min(stage.chosen.score for stage in result.stages)
    assert result.model.names == ("x0", "x1", "x2")
    assert (result.model.fraction is None) == meta_feature
    assert preset == "classic" or result.model.poles.status == "none"


def test_incremental_depth_stops_without_gain():
    result = fit(y=X[:, 0] + 0.1 * RNG.normal(size=96), incremental_depth=True, depth=6)
    assert len(result.stages) == 2


def test_a_great_depth_does_not_starve_the_first_stages(monkeypatch):
    limits, run = [], cfr.searches.fraction.run
    monkeypatch.setattr(
        cfr.searches.fraction, "run", lambda job: limits.append(job.settings.time_limit) or run(job)
    )
    fit(incremental_depth=True, depth=100, time_limit=9_000)
    assert limits[:2] == pytest.approx([1_000, 1_000], rel=0.05)


def test_leave_one_out_matches_a_fit_without_each_row():
    x, y = X[:12], Y[:12]
    folds = fit(x=x, y=y, leave_one_out=True, threads=2).folds
    assert [fold.row for fold in folds] == list(range(12))
    for fold in folds[::5]:
        rest = np.arange(12) != fold.row
        model = fit(x=x[rest], y=y[rest]).model
        assert fold.train_mse == pytest.approx(mse(model, x[rest], y[rest]))
        assert fold.test_mse == pytest.approx(mse(model, x[~rest], y[~rest]))


def test_serial_sets_the_threads():
    assert cfr.Engine(serial="true").settings.threads == 1
    assert cfr.Engine(preset="classic").settings.threads == 1
    assert cfr.Engine(preset="classic", serial=False).settings.threads == _core.default_threads()


def test_classic_result_says_whether_it_has_a_pole():
    x = np.linspace(0.05, 3.95, 40)
    matrix = np.array([[0, 0], [0, 1], [1, -2.0]])
    fraction = Fraction(matrix, matrix != 0)
    start = cfr.Model(fraction.expression(), ["x0"], fraction=fraction)
    model = fit("classic", x=x, y=1 / (x - 2), start=start, generations=1).model
    assert (model.poles.status, model.poles.at) == ("inside", pytest.approx((2,)))
    assert fit("classic", depth=0).model.poles.status == "none"


FEATURES = [
    {"type": 1},
    {"integer_only": True},
    {"integer_terms": 2},
    {"origin": True},
    {"normalisation": 1},
    {"objective": "abserr"},
    {"init": "linreg"},
    {"nelder_mead": "1:40:10"},
    {"window": 70},
    {"incremental_depth": True, "meta_feature": True},
]


@PRESETS
def test_features_combine(preset):
    for one, other in itertools.combinations(FEATURES, 2):
        options = one | other
        result = fit(preset, generations=2, depth=2, **options)
        errors = Y - result.model.predict(X)
        loss = np.abs(errors).sum() if "objective" in options else np.mean(errors**2)
        assert result.chosen.loss == pytest.approx(loss), options
        if "origin" in options:
            assert result.model.predict([0, 0, 0])[0] == 0, options
        if "integer_only" in options:
            assert all(value == round(value) for _, value in result.model.expression.nodes), options


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"type": 2}, "type (-y) must be one of fraction, logarithm, not 2"),
        ({"depth": 101}, "depth (-f) must be a whole number from 0 to 100"),
        ({"depth": 2.5}, "depth (-f) must be a whole number"),
        ({"mutation_rate": 1.5}, "mutation_rate (-m) must be a number from 0 to 1"),
        ({"time_limit": float("nan")}, "time_limit (--time-limit) must be a number above 0"),
        ({"nelder_mead": "4:250"}, "nelder_mead (-nm) must be 3 values joined by ':'"),
        ({"generatoins": 3}, "did you mean 'generations'?"),
        ({"meta_feature": True}, "meta_feature (-pmf) needs incremental_depth (-id)"),
        ({"base": 3}, "base (-b) needs type (-y) 1"),
        ({"type": 1, "base": 1}, "base (-b) can't be 1"),
        ({"init": "sol"}, "needs a saved solution"),
        ({"init": "avg", "origin": True}, "origin (-or)"),
        ({"contiguous": True}, "contiguous (--cont) needs local_search_rows (-ld)"),
        ({"parameter_counts": [1, 2]}, "needs objective (-o) aic"),
        ({"parameter_counts": [1, 2], "objective": "aic"}, "has 2 counts for 3 inputs"),
        ({"objective": "cw"}, "cw needs uncertainties"),
        ({"serial": True, "threads": 2}, "serial (-S) true means one thread"),
        ({"start": "absent.json"}, "absent.json"),
    ],
)
def test_refusals_name_the_cause(options, message):
    with pytest.raises(cfr.InputError, match=re.escape(message)):
        cfr.Engine(**options).fit(X, Y)


def test_meta_feature_gains_under_a_negative_loss():
    options = {"incremental_depth": True, "meta_feature": True}
    model = fit(loss=lambda y, f: (y - f) ** 2 - 100, **options).model
    assert mse(model) < 0.5 * mse(fit(depth=0).model)


def test_other_units_keep_the_search_s_stop_reason():
    assert fit(normalisation="min-max", generations=None, time_limit=0.1).stop_reason == "time"


def test_a_start_keeps_its_rounding():
    start = fit(integer_terms="floor").model
    assert fit(start=start).model.fraction.rounding == 1
