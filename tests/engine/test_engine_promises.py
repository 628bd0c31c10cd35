"""What holds for every method, and for its classic preset."""

import _thread
import gc
import itertools
import multiprocessing
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from engine_kit import METHODS, brief, engine

import cfr

RNG = np.random.default_rng(0)
X = RNG.integers(1, 40, (150, 3)).astype(float)
Y = np.round(40 * X[:, 0] / (5 + X[:, 1]) + X[:, 2] + 3 * RNG.normal(size=150))
SHORT = {
    "auto": {"effort": 0.08},
    "cfr": {"generations": 10},
    "gp": {"generations": 10},
    "grammar": {"beam_width": 2},
    "mcts": {"iterations": 5_000},
    "classic cfr": {"generations": 5, "depth": 1, "nelder_mead": "1:100:10"},
    "classic gp": {"generations": 30},
    "classic mcts": {"iterations": 20_000},
}
LONG = {
    "auto": {"effort": 1e6, "breadth": 1},
    "cfr": {"generations": 10**9},
    "gp": {"generations": 10**9},
    "grammar": {"time_limit": 1e6, "max_length": 100},
    "mcts": {"iterations": 10**9},
    "classic cfr": {"generations": 10**9},
    "classic gp": {"generations": 10**9, "max_size": 60},
    "classic mcts": {"iterations": 10**9},
}


@pytest.fixture(params=SHORT)
def method(request):
    return request.param


def short(method, **options):
    return engine(method, **(SHORT[method] | options))


def formulas(result):
    return [entry.model.formula() for entry in result.front]


def test_front_agrees_with_predict_and_keeps_the_best(method):
    y = 4000 * X[:, 0] + 7 + 100 * Y
    result = short(method, objective="mse").fit(X, y)
    losses = [entry.loss for entry in result.front]
    sizes = [entry.size for entry in result.front]
    recomputed = [np.mean((entry.model.predict(X) - y) ** 2) for entry in result.front]
    assert losses == pytest.approx(recomputed, rel=1e-12)
    assert len(losses) > (1 if method == "classic cfr" else 3)  # Its depth is fixed.
    assert (np.diff(losses) < 0).all()
    assert (np.diff(sizes) > 0).all()
    assert losses[-1] <= min(entry.loss for entry in result.history) * (1 + 1e-5)
    assert (np.diff([entry.score for entry in result.history]) < 0).all()
    assert result.evaluations >= result.history[-1].evaluations > 0


@pytest.mark.parametrize("preset", ["default", "classic"])
@pytest.mark.parametrize(
    ("method", "options"),
    [("cfr", {"mutation_rate": 1}), ("gp", {"mutation_chance": 1, "elitism": False})],
)
def test_constant_mutation_does_not_lose_the_best(method, options, preset):
    y = Y + 20 * np.random.default_rng(1).normal(size=len(Y))
    result = short(method, preset=preset, objective="mse", **options).fit(X, y)
    assert result.front[-1].loss <= min(entry.loss for entry in result.history) * (1 + 1e-5)


def test_threads_do_not_change_the_front(method):
    one, two, eight = (formulas(short(method, threads=n).fit(X, Y)) for n in (1, 2, 8))
    assert one == two == eight


def test_containers_give_one_model_and_are_left_alone(method):
    read_only = X.copy()
    read_only.flags.writeable = False
    forms = [
        (X.tolist(), Y.tolist()),
        (X.astype(int), Y.astype(np.float32)),
        (read_only, np.repeat(Y, 2)[::2]),
        (np.asfortranarray(X[::-1])[::-1], Y),
        (pd.DataFrame(X, columns=["x0", "x1", "x2"]), pd.Series(Y)),
    ]
    before = X.copy(), Y.copy()
    expected = short(method).fit(X, Y).model.formula()
    assert [short(method).fit(*form).model.formula() for form in forms] == [expected] * len(forms)
    np.testing.assert_array_equal(X, before[0])
    np.testing.assert_array_equal(Y, before[1])


def test_weights_and_uncertainties_discount_rows(method):
    clean = 2 * X[:, 0] + 3
    bad = np.arange(len(Y)) % 5 == 0
    y = clean + 500 * bad
    for given in (
        {"weights": 1.0 * ~bad},
        {"weights": np.where(bad, 1e-12, 1)},
        {"dy": 1 + 1e6 * bad},
    ):
        # The classic fraction's default is mse even if there are uncertainties.
        aim = {"objective": "cw"} if method == "classic cfr" and "dy" in given else {}
        result = short(method, **aim).fit(X, y, **given)
        assert np.abs(result.model.predict(X) - clean).max() < (0.01 if method in METHODS else 5)
    assert result.objective == ("auto" if method in METHODS and method != "cfr" else "cw")


@pytest.mark.parametrize(
    "stop", [lambda: False, _thread.interrupt_main], ids=["observer", "ctrl-c"]
)
def test_interrupted_fit_returns_its_best_and_the_next_works(method, stop):
    stopped, good = [], (0.4 if method in METHODS else 0.95) * Y.var()

    def watch(progress):
        if progress.loss < good and not stopped:
            stopped.append(progress)
            return stop()
        return True

    result = engine(method, **LONG[method]).fit(X, Y, progress=watch)
    assert result.stop_reason == "interrupted"
    assert result.chosen.loss < good + 0.04 * Y.var()
    assert short(method).fit(X, Y).stop_reason in ("steps", "work", "complete")


def test_a_loss_below_zero_fits_as_well_as_squared_error(method):
    plain = short(method).fit(X, Y).chosen.loss
    result = short(method, loss=lambda y, f: (y - f) ** 2 - 100).fit(X, Y)
    mse = np.mean((result.model.predict(X) - Y) ** 2)
    assert result.chosen.loss == pytest.approx(mse - 100)
    assert mse < 1.5 * plain


def test_a_loss_sees_all_rows_and_sets_the_aim(method):
    def pinball(y, prediction):
        np.testing.assert_array_equal(y, Y)
        return np.maximum(0.9 * (y - prediction), 0.1 * (prediction - y))

    model = short(method, loss=pinball, threads=2).fit(X, Y).model
    # The classic tree search fits no constants, so it can only lean the right way.
    within = 0.05 if method in METHODS else 0.3 if method == "classic mcts" else 0.1
    assert np.mean(model.predict(X) > Y) == pytest.approx(0.9, abs=within)


@pytest.mark.parametrize("fatal_call", [1, 50, 300])
def test_a_loss_s_exception_reaches_the_caller(method, fatal_call):
    calls, failure = itertools.count(1), KeyError("mine")

    def loss(y, prediction):
        if next(calls) == fatal_call:
            raise failure
        return (y - prediction) ** 2

    with pytest.raises(KeyError) as caught:
        short(method, loss=loss, threads=2).fit(X, Y)
    assert caught.value is failure


def test_a_loss_must_give_a_number_for_each_row(method):
    with pytest.raises(cfr.InputError, match="one number for each of the 150 rows"):
        short(method, loss=lambda y, f: np.mean((y - f) ** 2)).fit(X, Y)


@pytest.mark.parametrize("unit", [1e-170, 1e160])
def test_a_target_whose_square_is_out_of_range_is_refused(method, unit):
    with pytest.raises(cfr.InputError, match="rescale the target"):
        short(method).fit(X, unit * Y)


def test_a_row_of_weight_zero_has_no_say(method):
    masked = short(method).fit(np.vstack([X, [-1e30] * 3]), [*Y, 5], weights=[1] * len(Y) + [0])
    assert masked.model == short(method).fit(X, Y).model


def test_constant_inputs_end_the_search_without_claiming_an_exact_fit(method):
    result = short(method).fit(np.ones((len(Y), 2)), Y)
    assert (result.model.size, result.stop_reason) == (1, "complete")


def test_an_observer_s_exception_reaches_the_caller(method):
    with pytest.raises(ZeroDivisionError):
        engine(method, **LONG[method]).fit(X, Y, progress=lambda _: 1 / 0)


@pytest.mark.parametrize("seconds", [1e-6, 0.2])
def test_time_limit_ends_the_run_with_a_model(method, seconds):
    result = engine(method, time_limit=seconds).fit(X, Y)
    assert result.stop_reason == "time"
    assert result.chosen.loss <= Y.var() * (1 + 1e-9)


def test_time_limit_ends_the_run_on_a_million_rows(method):
    x = np.linspace(1, 4, 10**6)
    y = np.sin(3 * x) + np.random.default_rng(1).normal(size=len(x))
    result = engine(method, time_limit=0.05).fit(x, y)
    assert result.stop_reason == "time"
    assert result.chosen.loss == pytest.approx(np.mean((result.model.predict(x) - y) ** 2))


def test_nothing_holds_on_to_a_finished_fit(method):
    x, loss, watch = X.copy(), lambda y, f: (y - f) ** 2, lambda _: True
    result = brief(method, loss=loss).fit(x, Y, progress=watch)
    held = [weakref.ref(each) for each in (x, loss, watch, result)]
    del x, loss, watch, result
    gc.collect()
    assert [each() for each in held] == [None] * 4


def fit_formulas(method):
    return formulas(short(method, threads=2).fit(X, Y))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_fits_work_side_by_side_and_after_a_fork(method):
    expected = fit_formulas(method)
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(fit_formulas, [method] * 3)) == [expected] * 3
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fit_formulas, [method]).get(60) == expected


def test_engine_and_result_pickle(method):
    result = pickle.loads(pickle.dumps(short(method))).fit(X, Y)
    assert pickle.loads(pickle.dumps(result)).model == short(method).fit(X, Y).model


def test_unknown_method_is_refused():
    with pytest.raises(cfr.InputError, match="unknown method 'pysr': use one of cfr"):
        cfr.Engine("pysr")


def test_a_time_limit_beside_a_count_leaves_the_model_as_it_is(method):
    assert formulas(short(method, time_limit=1e3, threads=7).fit(X, Y)) == formulas(
        short(method, threads=1).fit(X, Y)
    )


@pytest.mark.parametrize("method", ["auto", "cfr", "gp", "mcts"])
def test_breadth_changes_the_search_but_threads_do_not(method):
    narrow, one, five = (
        short(method, breadth=b, threads=n).fit(X, Y) for b, n in ((1, 1), (3, 1), (3, 5))
    )
    assert one.evaluations != narrow.evaluations
    assert (one.evaluations, one.front) == (five.evaluations, five.front)
