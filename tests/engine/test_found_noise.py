"""What a search reports under the objectives that find the noise."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from engine_kit import CLASSICS, METHODS, brief, engine
from numpy.testing import assert_allclose, assert_array_equal

import cfr
from cfr import _core
from cfr.data import as_dataset
from cfr.model.result import form_of
from cfr.repeats.merging import merged
from cfr.searches.job import Job
from cfr.searches.starts import with_incumbent_kept

FINDING = [name for name, traits in _core.OBJECTIVES.items() if traits["finds_noise"]]
X = np.geomspace(1, 300, 80)
Y = 3 * X * np.exp(0.02 * np.random.default_rng(0).normal(size=len(X)))
Y[[20, 61]] *= 3


def fit(name="auto", x=X, y=Y, weights=None, **options):
    return engine(name, **{"objective": "auto", "effort": 0.05} | options).fit(x, y, weights)


def assert_one_scale(result):
    for entry in (*result.front, *result.rivals):
        residuals = entry.model.noise.residuals(Y, entry.model.predict(X))
        assert entry.loss == pytest.approx(np.mean(np.delete(residuals, result.outliers) ** 2))
        assert entry.model.noise.family == result.noise.family


@pytest.fixture(scope="module")
def unsure():
    """Eight rows of a curve that several forms suit."""
    x = np.array([1, 2, 3, 4, 5, 6, 8, 20.0])
    y = 5 * x / (3 + x) + np.random.default_rng(1).normal(0, 0.2, len(x))
    return fit(x=np.column_stack([x, np.full(len(x), 7.0)]), y=y, effort=0.2)


@pytest.mark.parametrize("name", METHODS)
def test_outliers_are_indices_into_the_rows_that_were_given(name):
    weights = np.ones(len(X))
    weights[[0, 5, 40]] = 0
    result = fit(name, weights=weights)
    assert result.outliers == (20, 61)
    assert (result.noise.family, result.noise.outliers) == ("relative", 2)
    assert result.noise.size == pytest.approx(0.02, rel=0.25)
    rmse = np.sqrt(np.average((result.model.predict(X) - Y) ** 2, weights=weights))
    assert rmse < result.expected_rmse < 1.3 * rmse
    assert pickle.loads(pickle.dumps(result)).noise == result.noise


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("auto", {"runs": 2, "rounds": 2}),
        ("auto", {"template": "x0*f(x0)"}),
        ("gp", {"start": "a*x0^b", "folds": 2}),
        ("cfr", {"incremental_depth": True, "depth": 2}),
        ("cfr", {"normalisation": "none"}),
    ],
)
def test_a_fit_of_several_parts_has_its_losses_on_one_scale(name, options):
    result = fit(name, **options)
    assert result.outliers == (20, 61)
    assert_one_scale(result)


def test_runs_that_found_other_noise_stay_off_the_front():
    best, other = fit(), fit(objective="robust")
    assert other.noise.family != best.noise.family
    # On its own scale its losses would dominate.
    front = tuple(replace(entry, loss=1e-12 * entry.loss) for entry in other.front)
    result = merged([replace(other, front=front, objective="auto"), best])
    assert [entry.model for entry in result.front] == [entry.model for entry in best.front]
    assert (result.noise, result.outliers, len(result.runs)) == (best.noise, best.outliers, 2)


def test_an_incumbent_is_measured_on_the_scale_of_the_result():
    result, settings = fit(), engine("auto", objective="auto").settings
    job = Job(as_dataset(X, Y), settings, incumbent=result.model)
    kept = with_incumbent_kept(replace(result, front=result.front[:1]), job)
    assert kept.front[-1].loss == pytest.approx(result.chosen.loss)
    assert_one_scale(kept)


def test_a_checkpoint_of_runs_keeps_the_noise_and_the_rivals(tmp_path):
    first, again = (fit(runs=2, checkpoint=tmp_path / "state") for _ in range(2))
    assert any("resumed" in notice for notice in again.notices)
    assert (again.front, again.rivals, again.outliers) == (first.front, first.rivals, (20, 61))


def test_rivals_are_other_forms_that_share_the_evidence(unsure):
    entries = [unsure.chosen, *unsure.rivals]
    assert 2 <= len(entries) <= 6
    assert len({form_of(entry.model) for entry in entries}) == len(entries)
    odds = np.exp(-np.array([entry.score for entry in entries]) / 2)
    assert_allclose([entry.weight for entry in entries], odds / odds.sum())
    assert np.all(np.diff(odds) <= 0)
    assert all(entry.model.standard_errors for entry in entries)


def test_runs_pool_their_rivals_and_count_each_form_once(unsure):
    halves = [replace(unsure, rivals=unsure.rivals[first::2]) for first in (1, 0)]
    assert merged([*halves, unsure]).rivals == unsure.rivals


def test_next_points_are_in_range_and_repeat(unsure):
    points, (low, high) = unsure.next_points(4), unsure.model.ranges.T
    assert np.all((low <= points) & (points <= high))
    assert len(np.unique(points, axis=0)) == 4
    assert_array_equal(points, unsure.next_points(4))
    with pytest.raises(cfr.InputError, match="count"):
        unsure.next_points(0)


@pytest.mark.parametrize(("objective", "best"), [("mse", 300), ("relative", 1)])
def test_next_points_go_where_the_forms_differ_most_against_the_noise(unsure, objective, best):
    choice, rival = (
        cfr.fit_formula(formula, X, Y, objective=objective).chosen
        for formula in ("3*x0", "3.1*x0 + 1")
    )
    choice, rival = replace(choice, weight=0.6), replace(rival, weight=0.4)
    points = replace(unsure, front=(choice,), rivals=(rival,)).next_points(3).ravel()
    assert points[0] == best
    assert np.diff(np.log(np.sort(points))).min() > 0.3


def test_other_objectives_seek_no_rivals_or_outliers():
    squares, absolute = fit(objective="mse"), fit(objective="abserr")
    assert (squares.noise.family, absolute.noise) == ("constant", None)
    assert squares.noise.size == squares.model.uncertainty.noise
    for result in squares, absolute:
        assert (result.outliers, result.rivals, result.chosen.weight) == ((), (), None)
        assert result.next_points(3).shape == (0, 1)


@pytest.mark.parametrize(
    ("name", "options", "objectives"),
    [
        *((name, {}, ["auto", "auto"]) for name in METHODS if name != "cfr"),
        ("cfr", {}, ["mse", "cw"]),
        ("classic gp", {}, ["mse", "cw"]),
        ("classic mcts", {}, ["mse", "cw"]),
        ("grammar", {"noise_sigma": 1}, ["mse"]),
        ("auto", {"loss": lambda y, prediction: abs(y - prediction)}, ["custom", "custom"]),
    ],
)
def test_the_default_objective_without_dy_and_with_it(name, options, objectives):
    for dy, objective in zip([None, 0.5], objectives, strict=False):
        assert brief(name, **options).fit(X, Y, dy=dy).objective == objective


@pytest.mark.parametrize("objective", FINDING)
def test_what_cannot_find_the_noise_refuses_by_name(objective):
    for name in CLASSICS:
        with pytest.raises(cfr.InputError, match=f"{objective} needs the default preset"):
            engine(name, objective=objective)
    with pytest.raises(cfr.InputError, match=f"{objective} .* delta"):
        engine("cfr", objective=objective, delta=0.0)
    with pytest.raises(cfr.InputError, match=f"{objective} .* meta_feature"):
        engine("cfr", objective=objective, incremental_depth=True, meta_feature=True)
    with pytest.raises(cfr.InputError, match=f"{objective} is for single models"):
        engine("gp", objective=objective).fit_team(X, 1, target=Y)


def test_relative_noise_refuses_dy():
    with pytest.raises(cfr.InputError, match="relative and dy"):
        engine("auto", objective="relative").fit(X, Y, dy=0.1)


def test_a_long_table_leaves_work_for_the_search_and_has_its_rare_outlier_listed():
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 4, (600_000, 2))
    y = x[:, 0] * x[:, 1] + rng.normal(0, 0.1, len(x))
    y[123_456] = 500
    result = fit("grammar", x, y, effort=0.015)
    assert result.outliers == (123_456,)
    assert result.noise.size == pytest.approx(0.1, rel=0.02)
