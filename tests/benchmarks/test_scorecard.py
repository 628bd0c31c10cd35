"""The scorecard finds real differences, raises few false alarms, and runs the build it is given."""

import os
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import scorecard
from comparison.builds import Build, CallError
from comparison.paired import Difference, holm, verdicts
from comparison.parts import Case, Part


def flips(measure, gained, lost):
    ours = np.array([True] * gained + [False] * lost + [True] * 20)
    return Difference(measure, ours, np.r_[~ours[: gained + lost], [True] * 20])


def ratios(measure, factor, scatter=0.02, cases=12, seed=0):
    rng = np.random.default_rng(seed)
    sizes = 10 ** rng.uniform(-6, 6, cases)
    ours, theirs = sizes * np.exp(scatter * rng.normal(size=(2, cases)))
    return Difference(measure, factor * ours, theirs)


@pytest.mark.parametrize(
    ("difference", "verdict"),
    [
        (flips("recovered", 0, 0), "same"),
        (flips("recovered", 2, 5), "alike"),
        (flips("recovered", 0, 6), "WORSE"),
        (flips("recovered", 6, 0), "BETTER"),
        (flips("false_wave", 6, 0), "WORSE"),
        (flips("same_front", 1, 0), "kept"),
        (flips("same_front", 0, 1), "BROKEN"),
        (ratios("seconds", 1.2), "WORSE"),
        (ratios("speed_up", 1.2), "BETTER"),
        (ratios("seconds", 1.2, scatter=1), "alike"),
        (ratios("seconds", 1.01, scatter=0), "alike"),
        (ratios("size", 2, scatter=0), "WORSE"),
        (ratios("test_mse", np.inf), "WORSE"),
        (ratios("seconds", 5, cases=1), "alike"),
        (Difference("test_mse", np.array([np.inf, 0]), np.array([np.inf, 0])), "same"),
    ],
)
def test_verdict_on_one_comparison(difference, verdict):
    assert verdicts([difference]) == [verdict]


def test_among_many_comparisons_it_takes_more_to_be_beyond_chance():
    others = [ratios("seconds", 1, seed=seed) for seed in range(30)]
    found = verdicts([flips("recovered", 0, 6), flips("recovered", 0, 12), *others])
    assert found[:2] == ["worse?", "WORSE"]


def test_holm_multiplies_by_the_tests_that_are_left():
    np.testing.assert_allclose(holm([0.04, 0.01, 0.03, 0.9]), [0.09, 0.04, 0.09, 0.9])


def test_equally_good_builds_seldom_raise_an_alarm():
    cards = [[ratios("size", 1, 0.3, seed=[i, j]) for j in range(20)] for i in range(100)]
    found = [verdicts(card) for card in cards]
    assert sum(any(map(str.isupper, words)) for words in found) <= 10
    assert sum(any("?" in word for word in words) for words in found) > 40


def package_in(folder, text):
    (folder / "cfr").mkdir(parents=True, exist_ok=True)
    (folder / "cfr/__init__.py").write_text(text)
    return folder


def evaluating(code):
    return partial(eval, code, {})


def test_a_build_runs_its_own_package_and_outlives_errors_and_crashes(tmp_path):
    value = evaluating("print('noise') or __import__('cfr').VALUE")
    with closing(Build(package_in(tmp_path, "VALUE = 7"))) as build:
        assert build.package == tmp_path.resolve() / "cfr"
        with pytest.raises(CallError, match="ZeroDivisionError"):
            build.run(evaluating("1/0"))
        with pytest.raises(CallError, match="ended with code 3"):
            build.run(partial(os._exit, 3))
        assert build.run(value) == 7
    with closing(Build(package_in(tmp_path, "VALUE = 10"))) as changed:
        assert changed.run(value) == 10
        assert changed.digest != build.digest


@pytest.mark.parametrize("name", ["", "missing"])
def test_a_place_without_a_build_is_refused(tmp_path, name):
    with pytest.raises(SystemExit, match=r"no package|neither"):
        Build(tmp_path / name)


class FakeBuild:
    """Its times are those of the cases times its own factor."""

    def __init__(self, factor, log):
        self.factor, self.log, self.digest, self.package = factor, log, str(factor), Path()

    def run(self, call):
        self.log.append(self.factor)
        if call.args == (None,):
            raise CallError("it broke")
        return {name: self.factor * value for name, value in call().items()}

    def close(self):
        pass


def lasting(seconds):
    return {"cpu_seconds": seconds}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run(factor, is_timed, times=(1, 2, 3, 4)):
        cases, log = [Case("group", str(each), partial(lasting, each)) for each in times], []
        part = Part(lambda *_: cases, ("cpu_seconds",), is_timed, False)
        monkeypatch.setattr(scorecard, "PARTS", {"part": part})
        monkeypatch.setattr(scorecard, "Build", lambda at=None: FakeBuild(1 if at else factor, log))
        monkeypatch.setattr(sys, "argv", ["scorecard", "data", "other", "--store", str(tmp_path)])
        return scorecard.main(), log, capsys.readouterr().out

    return run


def test_timed_cases_alternate_and_are_never_stored(run):
    for _ in range(2):
        code, log, printed = run(2, is_timed=True)
        assert (code, log) == (1, [2, 1, 1, 2, 2, 1, 1, 2])
        assert "WORSE" in printed
    assert run(0.5, is_timed=True)[0] == 0


def test_only_a_new_build_runs_again_and_stored_times_are_not_judged(run):
    run(2, is_timed=False)
    code, log, printed = run(3, is_timed=False)
    assert (code, log) == (0, [3] * 4)
    assert "stored" in printed
    assert "3.00x" in printed


def test_a_case_that_fails_is_shown_and_fails_the_scorecard(run):
    for _ in range(2):
        code, _, printed = run(0.5, is_timed=False, times=(1, 2, None))
        assert code == 1
        assert "it broke" in printed
