from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from cli_kit import ARGON, QUICK, evaluate, noisy_curve, read_columns, read_csv, write_csv

import cfr


def test_json_agrees_with_its_own_formula(cli):
    found = cli(f"{ARGON} --json").json
    assert (found["features"], found["target"]) == (["x"], "y")
    assert [entry["formula"] for entry in found["front"] if entry["chosen"]] == [found["formula"]]
    for part in ("train", "test"):
        data = read_columns(f"Output/Run0.{part.title()}.csv")
        y, f = data["y"], evaluate(found["formula"], data)
        mse = np.mean((y - f) ** 2)
        expected = {
            "mse": mse,
            "r2": 1 - mse / y.var(),
            "nmse": mse / y.var(ddof=1),
            "pearson": 1 - np.corrcoef(y, f)[0, 1],
            "med.err": np.median(y - f),
        }
        assert {name: found[part][name] for name in expected} == pytest.approx(expected, rel=1e-5)
        for entry in found["front"]:
            error = np.mean((y - evaluate(entry["formula"], data)) ** 2)
            assert entry[part]["mse"] == pytest.approx(error, rel=1e-5)


def test_text_agrees_with_json(cli):
    found, ran = cli(f"{ARGON} --json").json, cli(f"{ARGON} -prec 17")
    assert ran.row("NumPy") == found["formula"]
    assert (ran.row("LaTeX"), ran.row("Excel")) == (found["latex"], found["excel"])
    assert ran.row("Size").startswith(f"{found['size']} nodes, {found['parameters']} free")
    shown = list(map(float, ran.row("pearson (1 - r)").split()))
    assert shown == [found["train"]["pearson"], found["test"]["pearson"]]
    assert ran.row("*").split()[0] == str(found["size"])
    assert "certified" in ran.row("Poles")


def test_each_verbosity_adds_something(cli):
    reports = [cli(f"{ARGON} -v {level}") for level in range(5)]
    added = ["Rational", "Settings", "History", "Training ranges"]
    for word, (less, more) in zip(added, pairwise(reports), strict=True):
        assert word in more.out
        assert word not in less.out
    assert "..." not in reports[4].out


def test_the_front_is_compact_by_default(cli):
    line = f"{ARGON.replace('Argon', 'Concrete')} -g 10"
    models = len(cli(f"{line} --json").json["front"])
    assert len(cli(line).section("Front")) - 1 <= 7 < models
    assert len(cli(f"{line} -v 1").section("Front")) - 1 == models


def test_the_shown_formula_is_the_model(cli):
    x = 1.7e9 + np.arange(30.0)
    data = {"y": np.pi * (x - 1.7e9) + np.sin(x) / 100, "x": x}
    write_csv("times.csv", data)
    line = f"-t times.csv {QUICK} -f 0"
    free, fixed = cli(line), cli(f"{line} -prec 6")
    assert np.abs(evaluate(free.row("NumPy"), data) - data["y"]).max() < 0.02
    assert np.abs(evaluate(fixed.row("NumPy"), data) - data["y"]).max() > 1
    assert "it needs" in fixed.err
    assert "it needs" not in free.err


def test_legends(cli):
    data = noisy_curve()
    write_csv("data.csv", {"y": data["y"], "T (K)": data["x"]})
    model = "\n".join(cli(f"-t data.csv {QUICK}").section("Model"))
    assert "where T_K is 'T (K)'" in model
    assert "where B2 is 'T (K)'" in model


def test_a_pole_is_located(cli):
    x = np.linspace(0, 4, 40)
    write_csv("pole.csv", {"y": 1 / (x - 2), "x": x})
    poles = cli(f"-t pole.csv {QUICK} -g 30").row("Poles")
    assert float(poles.partition("near x = ")[2]) == pytest.approx(2, abs=0.05)


def test_uncertainties(cli):
    data = noisy_curve()
    write_csv("train.csv", data | {"dy": np.full(40, 0.02)})
    write_csv("test.csv", data)
    found = cli(f"-t train.csv -T test.csv {QUICK} --json").json
    misses = (data["y"] - evaluate(found["formula"], data)) / 0.02
    assert found["train"]["chi2"] == pytest.approx(np.sum(misses**2))
    assert found["train"]["within_dy"] == np.mean(np.abs(misses) <= 1)
    assert found["test"]["cw"] is None
    (log,) = read_csv("Output/Run0.log")
    assert float(log["Train X2"]) == found["train"]["chi2"]
    assert float(log["Train X2 %"]) == 100 * found["train"]["within_dy"]


def test_weighted_r2(cli):
    data, w = noisy_curve(), np.arange(40.0) % 4
    write_csv("data.csv", data | {"w": w})
    found = cli(f"-t data.csv {QUICK} -f 0 --test-fraction 0 --json").json
    y, f = data["y"], evaluate(found["formula"], data)
    spread = w @ (y - np.average(y, weights=w)) ** 2
    assert found["train"]["r2"] == pytest.approx(1 - w @ (y - f) ** 2 / spread)
    assert found["test"] is None


def test_aic_counts_the_inputs_parameters(cli):
    Path("counts.txt").write_text("2")
    found = cli(f"{ARGON} -o aic -pc counts.txt --json").json
    matrix = cfr.load("Output/Run0.Sol.json").fraction.coefficients
    k = np.count_nonzero(matrix) + 2
    expected = 26 * np.log(found["train"]["mse"]) + 2 * k + 2 * k * (k + 1) / (26 - k - 1)
    assert found["train"]["aic"] == pytest.approx(expected)


def test_folds(cli):
    write_csv("data.csv", noisy_curve(6))
    line = f"-t data.csv {QUICK} -loo --test-fraction 0"
    found = cli(f"{line} --json").json
    errors = [fold["test_mse"] for fold in found["folds"]]
    assert [fold["row"] for fold in found["folds"]] == [1, 2, 3, 4, 5, 6]
    assert found["fold_means"]["test_mse"] == pytest.approx(np.mean(errors))
    shown = [float(row.split()[-1]) for row in cli(line).section("Leave-one-out")[1:]]
    assert shown == pytest.approx([*errors, np.mean(errors)], rel=1e-5)


def test_stages(cli):
    write_csv("data.csv", noisy_curve())
    rows = [row.split() for row in cli(f"-t data.csv {QUICK} -id -f 2").section("Stages")[1:]]
    assert [row[0] for row in rows] == ["0", "1", "2"]
    assert [int(row[1]) for row in rows] == [
        cfr.load(f"Output/Run{k}.Sol.json").size for k in range(3)
    ]


def test_a_constant_target(cli):
    write_csv("data.csv", {"y": np.full(10, 0.1), "x": np.arange(10)})
    ran = cli(f"-t data.csv {QUICK}")
    assert (ran.row("NumPy"), ran.row("r2").split()) == ("0.1", ["n/a", "n/a"])


def test_one_test_row(cli):
    write_csv("test.csv", {"y": [0.0], "x": [4.0]})
    found = cli(f"{ARGON} -T test.csv --json").json
    assert found["test"]["mse"] == pytest.approx(evaluate(found["formula"], {"x": 4.0}) ** 2)
    assert found["test"]["r2"] is None


def test_infinite_test_predictions(cli):
    write_csv("train.csv", {"y": 100 * np.arange(9), "x": np.arange(9)})
    write_csv("test.csv", {"y": [1.0, 2.0], "x": [1.0, 1e308]})
    ran = cli(f"-t train.csv -T test.csv {QUICK} --json")
    assert set(ran.json["test"].values()) == {None}
    assert "no finite value on 1 test row" in ran.err
