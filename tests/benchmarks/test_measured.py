"""Formulas for measured sets are judged fairly, and those of the hidden sets are never shown."""

from types import SimpleNamespace

import numpy as np
import pytest
from benchmark_kit import model_of

from common.protocol import Rows
from common.soundness import AcceptedLaw, judge, with_midpoints
from comparison.parts import PARTS
from suite import measured

X = np.arange(1.0, 21)[:, None]
SIGNS = (-1) ** np.arange(20)


def verdicts(formula, law, y):
    found = judge(model_of(formula, ("x",)), law, Rows(X, y))
    return " ".join(name for name, holds in found.items() if holds)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("3*x^1.5", "sound the_law"),
        ("3.01*x*sqrt(x)", "sound the_law"),
        ("2.98*x^1.502", "sound the_law"),
        ("3*x^1.5 + 0.001", "sound"),
        ("3*x^1.5 + 1.2", "sound"),
        ("3*x^1.5 + 1.3 + 0.2*x", ""),
        ("3*x^1.5 + 0.001*x + 0.001/x + 0.001*log(x)", ""),
        ("3*x^1.5 + 0.001*sin(x)", "false_wave"),
        ("log(-x)", ""),
        # It is right on every row, and has a pole between two.
        ("3*x^1.5 + 1e-9/(x - 1.5)", ""),
    ],
)
def test_verdicts_under_a_scatter_of_one(formula, expected):
    law = AcceptedLaw("law", "c0*x**c1", ("x",), (3.0, 1.5))
    y = law.values(X) + np.where(X[:, 0] > 10, np.sqrt(2) * SIGNS, 0)
    assert verdicts(formula, law, y) == expected


def test_the_logarithmic_scale_always_counts_and_the_linear_one_only_for_a_law_on_it():
    linear, logarithmic = (AcceptedLaw("law", "c0*x**3", ("x",), (1.0,), s) for s in (False, True))
    relative, small_rows_off = X[:, 0] ** 3 * (1 + 0.01 * SIGNS), X[:, 0] ** 3 + 0.5 * SIGNS
    assert verdicts("x^3 + 5", linear, relative) == "sound"
    assert verdicts("x^3 + 5", logarithmic, relative) == ""
    assert verdicts("1.1*x^3", linear, small_rows_off) == "sound the_law"


def test_a_constant_can_be_sound_but_is_not_the_law():
    law = AcceptedLaw("law", "c0 + c1*x", ("x",), (5.0, 0.001))
    assert verdicts("5", law, law.values(X) + SIGNS) == "sound"


def test_a_wave_is_not_false_where_the_law_has_one():
    law = AcceptedLaw("law", "c0*cos(x) + c1*sin(x)", ("x",), (3.0, 4.0))
    assert verdicts("5*cos(x - 0.93)", law, law.values(X) + SIGNS) == "sound the_law"


def test_neighbours_are_by_ranks_and_a_repeated_row_is_none():
    rows = np.array([[1, 1], [1, 1], [1_000, 2], [1_001, 3], [2, 4]], float)
    midpoints = with_midpoints(rows)[len(rows) :]
    assert midpoints[[0, 1, 4]].tolist() == [[500.5, 1.5], [500.5, 1.5], [501, 3]]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "single").mkdir()
    lines = ["name,law,constants,scale,outliers"]
    for number in range(6):
        lines.append(f"set{number},c0*input{number},2,linear,0 7")
        y = 2 * X[:, 0] + 0.1 * SIGNS + 1_000 * np.isin(np.arange(20), (0, 7))
        path = tmp_path / f"single/set{number}.csv"
        np.savetxt(path, np.c_[X, y], delimiter=",", header=f"input{number},y", comments="")
    (tmp_path / "single/index.csv").write_text("\n".join(lines))
    return tmp_path


def test_hidden_sets_are_only_counted_and_only_in_a_full_run(folder, monkeypatch, capsys):
    def fit(_, X, y, names):
        assert len(y) == 20
        rival = SimpleNamespace(model=model_of(f"2*{names[0]}", names))
        return SimpleNamespace(model=model_of(f"2*{names[0]} + 1", names), rivals=[rival])

    monkeypatch.setattr(measured.cfr.Engine, "fit", fit)
    monkeypatch.setattr(measured, "in_parallel", lambda run, tasks: [run(*t) for t in tasks])
    figures, printed = measured.measured(folder), capsys.readouterr().out
    shown = {f"set{number}" for number in range(6) if f"2.0*input{number} + 1.0" in printed}

    # The formula would be sound if the outliers counted in the scatter.
    counts = {"sound": 0, "the_law": 0, "false_wave": 0}
    assert figures == {
        "open": {"sets": 4, "stable": 4, "among_rivals": 4} | counts,
        "hidden": {"sets": 2, "stable": 2, "among_rivals": 2} | counts,
        "without_curves": {"among_rivals": 6} | counts,
    }
    assert len(shown) == printed.count("set") == 4
    for seed in range(3):
        assert {case.name for case in PARTS["measured"].cases(folder, seed)} == shown


def test_runs_have_one_form_only_if_all_their_fits_agree():
    residuals = np.random.default_rng(0).normal(size=20)
    runs = [{"residuals": residuals + shift} for shift in (0, 1e-3, 0.1)]
    assert measured.have_one_form(runs[:2])
    assert not measured.have_one_form(runs)
