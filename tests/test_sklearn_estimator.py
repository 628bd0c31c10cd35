"""The estimator keeps scikit-learn's contract, and finds what the engine finds."""

import pickle
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import cfr
from cfr.errors import SearchWarning
from cfr.searches.job import Job
from cfr.searches.methods import METHODS
from cfr.sklearn import SymbolicRegressor

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 3, (60, 2))
Y = 2 * X[:, 0] * X[:, 1] + 1
NOISY = Y + RNG.normal(0, 0.3, len(Y))


def quick(method="auto", **parameters):
    return SymbolicRegressor(method, **{"effort": 0.02, "random_state": 0} | parameters)


@parametrize_with_checks(
    [SymbolicRegressor(effort=0.01, threads=1)],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "repeated rows change a random search"
    },
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("method", METHODS)
def test_it_finds_the_engines_front(method):
    weights, dy = np.linspace(0, 2, len(Y)), np.linspace(0.1, 0.5, len(Y))
    fitted = quick(method, random_state=5).fit(X, NOISY, sample_weight=weights, dy=dy)
    result = cfr.Engine(method, effort=0.02, seed=5).fit(X, NOISY, weights, dy)
    assert (fitted.front_, fitted.model_) == (result.front, result.model)
    assert fitted.formula_ == result.model.formula()
    np.testing.assert_array_equal(fitted.predict(X), result.model.predict(X))


def test_every_parameter_reaches_the_engine():
    given = {
        "time_limit": 99,
        "operators": ("add", "mul"),
        "max_size": 9,
        "objective": "abserr",
        "threads": 1,
    }
    used = quick(**given, options={"max_depth": 4}).fit(X, Y).result_.options
    assert used.items() >= (given | {"max_depth": 4, "effort": 0.02, "seed": 0}).items()


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"method": "magic"}, "unknown method"),
        ({"method": None}, "unknown method"),
        ({"max_size": 0}, "max_size"),
        ({"method": "cfr", "operators": "add"}, "no option 'operators'"),
        ({"options": {"max_dept": 3}}, "did you mean 'max_depth'"),
        ({"options": {"effort": 1}}, "the parameter effort"),
        ({"options": {"seed": 1}}, "the parameter random_state"),
        ({"options": "depth=3"}, "must be a dict"),
        ({"random_state": -1}, "random_state"),
        ({"random_state": "one"}, "random_state"),
    ],
)
def test_a_bad_parameter_is_refused_by_fit(parameters, message):
    estimator = quick(**parameters)
    with pytest.raises(cfr.InputError, match=message):
        estimator.fit(X, Y)
    with pytest.raises(NotFittedError):
        _ = estimator.formula_


def test_seeds_are_drawn_as_scikit_learn_does():
    def seed(state):
        return quick(random_state=state).fit(X, Y).result_.options["seed"]

    shared = np.random.RandomState(1)
    assert seed(shared) == seed(np.random.RandomState(1)) != seed(shared)
    assert seed(np.int64(7)) == 7
    assert len({seed(None) for _ in range(3)}) > 1


def test_rows_of_weight_zero_are_left_out():
    is_sound = np.arange(len(Y)) % 3 > 0
    fitted = quick().fit(X, np.where(is_sound, Y, -50), sample_weight=is_sound)
    np.testing.assert_allclose(fitted.predict(X), Y)
    np.testing.assert_allclose(quick().fit(X, Y, sample_weight=2).predict(X), Y)


@pytest.mark.parametrize(
    ("names", "symbols"),
    [
        (["mass", "θ"], ("mass", "θ")),
        (["T (K)", "lambda"], ("T_K", "lambda_")),
        (["a b", "a_b"], ("a_b_", "a_b")),
        (["x1", "x0"], ("x1", "x0")),
        ([0, 1], ("x0", "x1")),
    ],
)
def test_a_frames_names_are_in_the_formula(names, symbols):
    frame, y = pd.DataFrame(X, columns=names), pd.Series(X[:, 0] / X[:, 1], name="ratio")
    fitted = quick().fit(frame, y)
    np.testing.assert_allclose(eval(fitted.formula_, dict(zip(symbols, X.T, strict=True))), y)
    np.testing.assert_allclose(fitted.predict(frame), y)
    assert fitted.model_.target == "ratio"
    assert fitted.fit(X, Y).model_.names == ("x0", "x1")


def test_names_are_checked_as_scikit_learn_does():
    frame = pd.DataFrame(X, columns=["a", "b"])
    fitted = quick().fit(frame, Y)
    with pytest.raises(ValueError, match="same order"):
        fitted.predict(frame[["b", "a"]])
    with pytest.warns(UserWarning, match="feature names"):
        fitted.predict(X)


def test_a_pipeline_passes_names_and_is_tuned():
    pipeline = make_pipeline(StandardScaler(), quick()).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"symbolicregressor__max_size": [1, 20]}, cv=2)
    search.fit(pd.DataFrame(X, columns=["u", "v"]), Y)
    assert search.best_params_ == {"symbolicregressor__max_size": 20}
    assert search.best_estimator_[-1].model_.names == ("u", "v")


def test_cross_validation_is_the_same_in_other_processes():
    scores = [cross_val_score(quick(), X, NOISY, cv=2, n_jobs=jobs) for jobs in (1, 2)]
    np.testing.assert_array_equal(*scores)
    assert scores[0].min() > 0.9


def test_pickles_keep_the_fit_and_clones_repeat_it():
    fitted = quick(options={"max_depth": 5}).fit(X, NOISY)
    assert pickle.loads(pickle.dumps(fitted)).front_ == fitted.front_
    assert clone(fitted).fit(X, NOISY).front_ == fitted.front_


def test_another_model_of_the_front_can_be_chosen():
    fitted = quick().fit(X, NOISY)
    fitted.model_ = smallest = fitted.front_[0].model
    assert fitted.formula_ == smallest.formula() != fitted.result_.model.formula()
    np.testing.assert_array_equal(fitted.predict(X), smallest.predict(X))


def test_notices_are_warnings():
    with pytest.warns(SearchWarning, match="leaves out 1 row"):
        quick(objective="mre").fit(X, np.r_[0, Y[1:]])


def test_ctrl_c_stops_a_grid_search_and_keeps_a_fits_best(monkeypatch):
    jobs = {}

    def press_ctrl_c(job, _):
        if id(job) not in jobs:
            jobs[id(job)] = job
            signal.raise_signal(signal.SIGINT)
        return True

    monkeypatch.setattr(Job, "_observe", press_ctrl_c)
    # A shell starts a background job with this signal ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    estimator = quick(effort=5)
    try:
        with pytest.raises(KeyboardInterrupt):
            GridSearchCV(estimator, {"max_size": [20, 30]}, cv=2).fit(X, NOISY)
        assert len(jobs) == 1
        with pytest.raises(KeyboardInterrupt):
            estimator.fit(X, NOISY)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert estimator.result_.stop_reason == "interrupted"
    assert np.isfinite(estimator.predict(X)).all()


@pytest.mark.parametrize("inputs", [X, np.asfortranarray(X), X[:, ::-1], pd.DataFrame(X)])
def test_the_inputs_are_not_copied(inputs, monkeypatch):
    seen, fit = [], cfr.Engine.fit_dataset
    monkeypatch.setattr(cfr.Engine, "fit_dataset", lambda e, d: seen.append(d.X) or fit(e, d))
    quick().fit(inputs, Y)
    assert np.shares_memory(seen[0], inputs)


def test_without_scikit_learn_the_error_names_the_package():
    code = "import sys; sys.modules['sklearn'] = None; import cfr.sklearn"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install "scikit-learn' in run.stderr.splitlines()[-1]
