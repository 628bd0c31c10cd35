"""The noise, the outliers and the rivals in the report and in JSON."""

from pathlib import Path

import numpy as np
import pytest
from cli_kit import evaluate, write_csv

from cfr.searches.job import Job

SEARCH = "--obj auto --effort 0.05 --threads 1"
X = np.geomspace(0.5, 200, 60)
CLEAN = 3 * X * X * np.exp(np.random.default_rng(0).normal(0, 0.02, 60))
WRONG = [7, 30, 51]
Y = CLEAN * np.where(np.isin(np.arange(60), WRONG), 5, 1)


@pytest.fixture(autouse=True)
def _data(_scratch_folder):
    """Row i is on line i + 4."""
    rows = [f"tube {i},{x},{y}" for i, (x, y) in enumerate(zip(X, Y, strict=True))]
    Path("a.csv").write_text("\n".join(["# assay", "name,x,y", "lost,1,", *rows]))


def cells(lines):
    return [[cell.strip() for cell in line.split("  ") if cell] for line in lines]


def test_the_report_names_the_noise_and_the_outliers(cli):
    ran = cli(f"auto a.csv --drop-missing {SEARCH}")
    assert ran.row("Noise").endswith("% of the value, with 3 outliers")
    assert float(ran.row("Expected error").split()[0]) > float(ran.row("mse")) ** 0.5
    header, *rows = cells(ran.section("Outliers"))
    assert header == ["line", "name", "measured", "predicted"]
    assert [row[:2] for row in rows] == [[str(i + 4), f"tube {i}"] for i in WRONG]
    assert [float(row[2]) for row in rows] == pytest.approx(Y[WRONG], rel=1e-5)
    assert [float(row[3]) for row in rows] == pytest.approx(3 * X[WRONG] ** 2, rel=0.03)
    header, *front = ran.section("Front")
    assert "train relative error" in header
    percents = [float(line.partition("%")[0].split()[-1]) for line in front]
    assert percents == sorted(percents, reverse=True)
    assert 1 < percents[-1] < 2.5


@pytest.mark.parametrize("command", ["auto", "gp", "grammar --shuffle true", "mcts", "-t"])
def test_outliers_keep_their_lines_when_rows_are_held_out(cli, command):
    # A fraction needs longer to come close to a square.
    search = SEARCH.replace("0.05", "1") if command == "-t" else SEARCH
    found = cli(f"{command} a.csv --drop-missing --test-fraction 0.2 {search} --json").json
    assert found["noise"]["outliers"] == len(found["outliers"]) > 0
    for outlier in found["outliers"]:
        row = outlier["line"] - 4
        assert (outlier["label"], outlier["measured"]) == (f"tube {row}", Y[row])
        assert outlier["predicted"] == pytest.approx(evaluate(found["formula"], {"x": X[row]}))


def test_the_json_front_has_the_scatter_of_the_inliers_and_the_mse_of_all(cli):
    write_csv("test.csv", {"x": X, "y": CLEAN})
    found = cli(f"auto a.csv --drop-missing --test test.csv {SEARCH} --json").json
    assert found["noise"]["family"] == "relative"
    (chosen,) = (entry for entry in found["front"] if entry["chosen"])
    predicted = evaluate(chosen["formula"], {"x": X})
    squares = np.log(CLEAN / predicted) ** 2
    assert chosen["train"]["mse"] == pytest.approx(np.mean((Y - predicted) ** 2))
    assert chosen["train"]["scatter"] ** 2 == pytest.approx(np.delete(squares, WRONG).mean(), 0.02)
    assert chosen["test"]["scatter"] ** 2 == pytest.approx(squares.mean(), 0.02)


@pytest.mark.parametrize("flags", ["--inputs x", "--weights w", "--dy w", "--runs 2 --inputs x"])
def test_the_same_rows_have_the_same_error_in_training_and_in_a_test(cli, flags):
    w = np.random.default_rng(1).uniform(0.8, 1.2, 60) * (0.02 * CLEAN if "dy" in flags else 1)
    write_csv("b.csv", {"x": X, "w": w, "y": CLEAN})
    found = cli(f"auto b.csv --test b.csv {flags} {SEARCH} --json").json
    assert found["outliers"] == []
    for entry in found["front"] + found["rivals"] + found["runs"]:
        assert entry["train"] == pytest.approx(entry["test"], rel=1e-6)


def test_the_history_is_on_the_scale_of_the_final_noise(cli):
    header, *rows = cells(cli(f"mcts a.csv --drop-missing {SEARCH}").section("History"))
    assert header[3] == "relative error"
    for *_, error, formula in rows:
        ratios = np.delete(Y / evaluate(formula, {"x": X}), WRONG)
        if (ratios > 0).all():
            assert float(error[:-1]) == pytest.approx(
                100 * np.mean(np.log(ratios) ** 2) ** 0.5, 0.01
            )
    assert float(rows[-1][3][:-1]) < 3


def test_a_long_list_is_cut_to_the_farthest_but_is_whole_in_json(cli):
    x = np.linspace(0, 1, 400)
    y = 2 * x + np.random.default_rng(0).normal(0, 0.01, 400)
    y[10::20] += np.arange(1, 21) * (-1) ** np.arange(20)
    write_csv("b.csv", {"x": x, "y": y})
    line, lines = "fit a*x b.csv --obj robust", list(range(12, 402, 20))
    assert [each["line"] for each in cli(f"{line} --json").json["outliers"]] == lines
    for flags, shown in (("", lines[10:]), ("--verbose 1", lines)):
        rows = cells(cli(f"{line} {flags}").section("Outliers (20 rows")[1:])
        assert [int(row[0]) for row in rows] == shown


def test_a_label_cannot_steer_the_terminal(cli):
    Path("a.csv").write_text(Path("a.csv").read_text().replace("tube 7,", '"a\x1b[2J\nb",'))
    rows = cells(cli("fit a*x^2 a.csv --drop-missing --obj auto").section("Outliers"))
    assert [row[:2] for row in rows[1:3]] == [["11", "a [2J b"], ["35", "tube 30"]]


def test_rivals_have_weights_and_a_place_to_measure(cli):
    x = np.linspace(1, 3, 10)
    write_csv("b.csv", {"x": x, "y": np.log(x) + np.random.default_rng(0).normal(0, 0.08, 10)})
    found, ran = cli(f"auto b.csv {SEARCH} --json").json, cli(f"auto b.csv {SEARCH}")
    weights = [found["weight"], *(rival["weight"] for rival in found["rivals"])]
    assert 2 <= len(weights) == len(ran.section("Rivals")) - 1 <= 6
    assert weights == sorted(weights, reverse=True)
    assert sum(weights) == pytest.approx(1)
    assert [1 <= point["x"] <= 3 for point in found["next_points"]] == [True] * 3
    assert f"tell them apart at x = {found['next_points'][0]['x']:.6g}," in ran.out


def test_fit_adds_the_parameters_under_the_noise(cli):
    line = "fit a*x^p a.csv --drop-missing"
    found, second = cli(f"{line} --json").json, cli(f"{line} --obj auto --json").json
    assert (found["noise"]["family"], found["outliers"]) == ("constant", [])
    assert found["under_noise"] == {key: second[key] for key in found["under_noise"]}
    assert [each["line"] - 4 for each in second["outliers"]] == WRONG
    rows = cells(cli(line).section("Parameters under the noise")[1:])
    assert [float(row[1]) for row in rows] == pytest.approx([3, 2], rel=0.01)


def test_fit_adds_nothing_under_constant_noise(cli):
    write_csv("b.csv", {"x": X, "y": X + np.random.default_rng(0).normal(0, 1, 60)})
    assert cli("fit a*x b.csv --json").json["under_noise"] is None
    assert "under the noise" not in cli("fit a*x b.csv").out


def test_the_second_fit_has_only_the_time_that_is_left(cli, monkeypatch):
    monkeypatch.setattr(Job, "seconds", 60.0)
    found = cli("fit a*x^p a.csv --drop-missing --time-limit 100 --json").json
    assert (found["converged"], found["under_noise"]) == (True, None)
    assert "no time was left" in found["notices"][-1]
