import json
import math
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repeats_kit import METHODS, X, Y, essence, fit, table

import cfr
from cfr.cli import main
from cfr.data import splits
from cfr.expression.parsing import parse_model
from cfr.model.result import Range, form_of
from cfr.repeats.tasks import Task
from cfr.storage import checkpoints

ARGON = str(Path(__file__).parents[2] / "TestData" / "Argon.csv")


@pytest.fixture
def performed(monkeypatch):
    """The tasks that get performed, in order."""
    tasks, perform = [], Task.perform
    monkeypatch.setattr(Task, "perform", lambda t, *more: tasks.append(t) or perform(t, *more))
    return tasks


@pytest.mark.parametrize("method", METHODS)
def test_runs_are_plain_fits_and_rounds_lose_nothing(method):
    result = fit(method, runs=2, rounds=2, seed=5)
    assert [(run.round, run.options["seed"]) for run in result.runs] == [
        (1, 5), (1, 6), (2, 7), (2, 8)
    ]  # fmt: skip
    assert essence(result.runs[0]) == essence(fit(method, seed=5))
    scores = [run.chosen.score for run in result.runs]
    assert result.chosen.score == min(scores) == result.chosen_run.chosen.score
    start = result.runs[2].options["start"]
    best = min(result.runs[:2], key=lambda run: run.chosen.score).model.formula()
    assert best in [model.formula() for model in ([start] if method == "cfr" else start)]
    residuals = [
        (e.model.noise or result.noise).residuals(Y, e.model.predict(X)) for e in result.front
    ]
    losses = np.mean(np.delete(residuals, result.outliers, axis=1) ** 2, axis=1).tolist()
    assert losses == pytest.approx([entry.loss for entry in result.front])
    assert (np.diff(losses) < 0).all()
    assert result.model.standard_errors
    assert result.spread.loss.median == np.median([run.chosen.loss for run in result.runs])


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("cfr", {"init": "avg", "incremental_depth": True, "depth": 2}),
        ("cfr", {"preset": "classic", "generations": 2, "effort": None, "serial": True}),
        ("grammar", {"max_length": 7}),
        ("gp", {"operators": "add,mul,sin", "max_size": 11, "forbid": "sin:sin"}),
    ],
)
def test_rounds_keep_to_other_options(method, options):
    assert len(fit(method, rounds=2, **options).runs) == 2


@pytest.mark.parametrize(
    ("method", "options"),
    [("cfr", {}), ("gp", {}), ("cfr", {"loss": lambda y, p: (y - p) ** 2 - 100})],
)
def test_the_luck_of_a_sample_does_not_choose(method, options):
    X, y = table(7_000)
    result = fit(method, X, y, runs=3, effort=0.01, **options)
    errors = [np.mean((run.model.predict(X) - y) ** 2) for run in result.runs]
    assert np.mean((result.model.predict(X) - y) ** 2) < 1.03 * min(errors)
    assert options or result.model.standard_errors


@pytest.mark.parametrize(
    ("method", "options"),
    [("cfr", {"depth": 0}), ("gp", {"operators": "add,mul"}), ("grammar", {"max_length": 5})],
)
def test_one_formula_gets_one_score_from_any_sample(method, options):
    rng = np.random.default_rng(0)
    x = rng.random(30_000)
    result = fit(method, x, 2 * x + 1 + rng.normal(size=len(x)), runs=4, effort=0.01, **options)
    assert {run.model.size for run in result.runs} == {5}
    # The luck of a sample would be worth about 100.
    assert np.ptp([run.chosen.score for run in result.runs]) < 2


def test_folds_match_plain_fits_without_their_rows():
    weights = np.arange(60) % 4
    result = fit("gp", weights=weights, folds=3, runs=2)
    rows = sorted(row for fold in result.folds for row in fold.rows)
    assert rows == np.flatnonzero(weights).tolist()
    assert result.model == fit("gp", weights=weights, runs=2).model
    fold = result.folds[1]
    out = np.isin(np.arange(60), fold.rows)
    squares = (fit("gp", X[~out], Y[~out], weights[~out], runs=2).model.predict(X) - Y) ** 2
    assert fold.train_mse == pytest.approx(np.average(squares[~out], weights=weights[~out]))
    assert fold.test_mse == pytest.approx(np.average(squares[out], weights=weights[out]))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(2, 60), st.integers(0, 2**64 - 1))
def test_folds_are_an_even_partition(count, seed):
    data = cfr.data.as_dataset(X, Y)
    parts = splits.folds(data, count, seed, "folds")
    assert sorted(np.concatenate(parts)) == list(range(60))
    assert len(parts) == count
    shuffled = np.random.default_rng(seed).permutation(60)
    assert [part.tolist() for part in parts] == sorted(map(sorted, np.array_split(shuffled, count)))
    assert np.ptp([len(part) for part in parts]) <= 1


@pytest.mark.parametrize(
    ("threads", "runs", "shares"), [(8, 2, [4, 4]), (5, 2, [2, 3]), (1, 3, [1, 1, 1])]
)
def test_threads_are_shared_out(performed, threads, runs, shares):
    fit(threads=threads, runs=runs, generations=1)
    assert sorted(task.options["threads"] for task in performed) == shares


def test_the_time_limit_is_shared_out(performed):
    fit(runs=4, rounds=2, threads=2, time_limit=1_000, generations=1)
    limits = [task.options["time_limit"] for task in performed]
    # Each gets what the earlier ones, which end at once, have left.
    assert sorted(limits) == pytest.approx([250] * 2 + [500] * 4 + [1_000] * 2, rel=0.05)
    hurried = fit(runs=500, folds=5, time_limit=1e-3, threads=1)
    assert hurried.stop_reason == "time"
    assert "of the 500 runs" in hurried.notices[0]


@pytest.mark.parametrize("keeps_state", [False, True])
@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (60, {"runs": 100_000, "rounds": 1_000}),
        (60, {"rounds": 1_000}),
        (5_000, {"leave_one_out": True}),
        (5_000, {"folds": 2_000, "runs": 100_000, "rounds": 1_000}),
    ],
)
def test_jobs_that_never_begin_cost_nothing(monkeypatch, tmp_path, rows, options, keeps_state):
    calls = Counter()

    def count(owner, name):
        original = getattr(owner, name)

        def counted(*arguments, **keywords):
            calls[name] += 1
            assert calls[name] < 100, name
            return original(*arguments, **keywords)

        monkeypatch.setattr(owner, name, counted)

    count(Task, "__init__")
    count(cfr.repeats, "merged")
    count(checkpoints, "write")
    path = tmp_path / "state" if keeps_state else None
    result = fit("cfr", *table(rows), time_limit=1e-3, threads=1, checkpoint=path, **options)
    assert result.stop_reason == "time"


def test_a_fit_that_ran_out_of_time_gives_the_same_rounds_again(tmp_path):
    options = {"rounds": 1_000, "time_limit": 0.3, "checkpoint": tmp_path / "state"}
    assert essence(fit(**options)) == essence(fit(**options))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_returns_the_best_so_far(number):
    sent = []

    def progress(at):
        if at.model and not sent:
            sent.append(signal.raise_signal(number))

    before = signal.getsignal(number), threading.active_count()
    result = fit(runs=5, folds=3, effort=None, generations=10**9, threads=2, progress=progress)
    assert (result.stop_reason, len(result.runs), result.folds) == ("interrupted", 2, ())
    assert before[0] == signal.getsignal(number)
    assert before[1] >= threading.active_count()


def test_a_users_exception_stops_all_runs():
    calls = iter(range(50))

    def loss(y, prediction):
        if next(calls, None) == 49:
            raise LookupError("mine")
        return (y - prediction) ** 2

    with pytest.raises(LookupError, match="mine"):
        fit(runs=3, loss=loss, effort=None, generations=10**9, threads=2)


KILLED = """
import os, signal, sys
from pathlib import Path
from repeats_kit import fit
from cfr.storage import checkpoints

def saved(path):
    return checkpoints.parse(path, path.read_bytes())

def progress(at):
    path = Path(sys.argv[1])
    for file in Path(f"{path}.jobs").glob("run4_*"):
        if "run3" in saved(path).jobs and any(saved(file).states):
            os.kill(os.getpid(), signal.SIGKILL)

fit("gp", checkpoint=sys.argv[1], checkpoint_every=0, progress=progress, threads=1, **%r)
"""


def test_a_killed_fit_goes_on(tmp_path, performed):
    options, path = {"runs": 2, "rounds": 2, "effort": 0.4}, tmp_path / "a [state]"
    killed = subprocess.run(
        [sys.executable, "-c", KILLED % options, path], cwd=Path(__file__).parent
    )
    assert killed.returncode == -signal.SIGKILL
    (own_file,) = Path(f"{path}.jobs").glob("run4_*")
    resumed = fit("gp", checkpoint=path, **options)
    assert [task.options["checkpoint"] for task in performed] == [str(own_file)]
    assert resumed.notices == (f"resumed from the checkpoint {path}",)
    assert essence(resumed) == essence(fit("gp", **options))
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("limit", [None, 1_000])
def test_folds_go_on_from_one_file(tmp_path, performed, limit):
    path = tmp_path / "state"
    options = {"folds": 30, "generations": 4, "effort": None, "time_limit": limit, "breadth": 1}
    fit(checkpoint=path, progress=lambda at: at.done < 0.1, threads=1, **options)
    done = checkpoints.parse(path, path.read_bytes()).jobs.keys()
    assert 3 <= len(done) < 31
    assert len(list(tmp_path.glob("*/*"))) <= 1
    performed.clear()
    resumed = fit(checkpoint=path, **options)
    assert len(performed) == 31 - len(done)
    assert essence(resumed) == essence(fit(**options))


@pytest.mark.parametrize(
    ("method", "options", "named"),
    [
        ("gp", {"rounds": 2, "preset": "classic"}, "rounds .* default preset"),
        ("auto", {"rounds": 2, "template": "f(x0)"}, "template .* rounds"),
        ("cfr", {"rounds": 2, "incremental_depth": True, "meta_feature": True}, "meta_feature"),
        ("cfr", {"folds": 2, "leave_one_out": True}, "leave one out"),
        ("mcts", {"folds": 61}, "above the 60 rows"),
        ("gp", {"folds": 2, "X": X[:3], "y": Y[:3]}, "fewer than 2 rows"),
        ("cfr", {"runs": 100_001}, "runs .* 100,000"),
        ("cfr", {"rounds": 1_001}, "rounds .* 1,000"),
        ("grammar", {"run": 2}, "did you mean 'runs'"),
        ("cfr", {"cluster": 8786}, "scheduler's address"),
    ],
)
def test_refusals(method, options, named):
    with pytest.raises(cfr.InputError, match=named):
        fit(method, **options)


def test_teams_are_not_repeated():
    with pytest.raises(cfr.InputError, match=r"runs .* not teams"):
        cfr.Engine("gp", runs=2).fit_team(X, 1, target=Y)


def test_forms():
    groups = [
        ["2*x - 1", "5 + x", "3*(x + 2)", "1 - x/4"],
        ["x*y/z", "y/(3*z)*x", "-x/z*y"],
        ["x*z/y"],
        ["x/y"],
        ["x/(y*y)", "2*x/y/y"],
        ["2*x/(3 + x)", "x/(1 + 0.5*x)"],
        ["sin(2*x) + y", "y - 3*sin(x)"],
        ["sin(x + 1) + y"],
        ["x**y"],
        ["y**x"],
        ["x"],
        ["3", "exp(2) + 1"],
    ]
    names = ("x", "y", "z")
    forms = [
        {form_of(cfr.Model(parse_model(text, names).expression, names)) for text in group}
        for group in groups
    ]
    assert [len(each) for each in forms] == [1] * len(groups)
    assert len(set.union(*forms)) == len(groups)


def test_an_undefined_error_is_the_highest():
    found = Range.of([3.0, math.nan, 1.0, 2.0])
    assert (found.lowest, found.median, math.isnan(found.highest)) == (1, 2.5, True)


def test_the_reports_show_the_spread_and_the_folds(tmp_path, capsys):
    words = ["-t", ARGON, "-g", "3", "--runs", "3", "--folds", "4", "--out-dir", str(tmp_path)]
    assert main([*words, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    errors = sorted(run["test"]["mse"] for run in found["runs"])
    assert list(found["spread"]["test"]["mse"].values()) == errors
    assert [run["seed"] for run in found["runs"]] == [13, 14, 15]
    assert all(run["same_form"] for run in found["runs"] if run["formula"] == found["formula"])
    assert sum(fold["rows"] for fold in found["folds"]) == found["rows"]["train"]
    assert main(words) == 0
    text = capsys.readouterr().out
    assert f"Spread: {found['spread']['found']} of 3 runs found the chosen form" in text
    assert f"{errors[1]:.6g}" in text
    assert f"{found['fold_means']['test_mse']:.6g}" in text.partition("Cross-validation folds")[2]
