"""The gp subcommand."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from cli_kit import evaluate
from matplotlib.image import imread

import cfr
from cfr.model import Generation
from cfr.report.generation_plot import plot

GP = "gp train.csv --ngen 4 --pop-size 12 --threads 1"
CLASSIC = "gp --train train.csv --preset classic --threads 1"


def write_rows(path, rows, seed, sign=1):
    rng = np.random.default_rng(seed)
    x0, x1 = rng.uniform(-2, 2, (2, rows))
    y = sign * (x0 * x1 + np.sin(x0)) + rng.normal(0, 0.1, rows)
    np.savetxt(path, np.column_stack([x0, x1, y]), delimiter=",")


def mse(formula, path):
    x0, x1, y = np.loadtxt(path, delimiter=",").T
    return np.mean((evaluate(formula, {"x0": x0, "x1": x1}) - y) ** 2)


def nrmse(formula, path):
    return np.sqrt(mse(formula, path)) / np.loadtxt(path, delimiter=",")[:, -1].std()


def lines_of(path):
    return [list(map(float, line.split(","))) for line in Path(path).read_text().splitlines()]


@pytest.fixture(autouse=True)
def _files(_scratch_folder):
    write_rows("train.csv", 40, seed=0)
    write_rows("test.csv", 25, seed=1)


def test_a_headerless_file_has_its_target_last_and_no_rows_held_out(cli):
    found = cli(f"{GP} --nvariables 2 --json").json
    assert (found["features"], found["target"]) == (["x0", "x1"], "x2")
    assert (found["rows"], found["test"]) == ({"train": 40, "test": 0}, None)
    assert cfr.load("Output/1/model.json").formula() == found["formula"]


@pytest.mark.parametrize("preset", ["default", "classic"])
def test_the_flags_reach_the_search(cli, preset):
    flags = "--pop-size 14 --ngen 5 --tour-size 4 --cross-prob 0.6 --mut-prob 0.3 --max-depth 4"
    found = cli(f"gp train.csv {flags} --elitism False --seed 5 --preset {preset} --json").json
    options = {"population": 14, "generations": 5, "tournament": 4, "max_depth": 4, "seed": 5}
    chances = {"crossover_chance": 0.6, "mutation_chance": 0.3}
    table = np.loadtxt("train.csv", delimiter=",")
    engine = cfr.Engine("gp", preset=preset, elitism=False, **options, **chances)
    result = engine.fit(table[:, :2], table[:, 2])
    assert (found["formula"], found["evaluations"]) == (str(result.model), result.evaluations)


@pytest.mark.parametrize("elitism", [True, False])
def test_only_elitism_keeps_the_best_tree(cli, elitism):
    cli(f"{CLASSIC} --elitism {elitism} --mut-prob 1 --out run")
    best = [line[2] for line in lines_of("run.csv")]
    assert len(best) == 30
    assert all(later <= earlier for earlier, later in pairwise(best)) == elitism


@pytest.mark.parametrize("command", [f"{GP} --obj mse", CLASSIC])
def test_the_table_has_the_whole_front(cli, command):
    front = cli(f"{command} --test test.csv --json").json["front"]
    header, *rows = cli(f"{command} --test test.csv --out-prec 17").section("Front")
    assert header.split() == ["size", "train", "mse", "test", "mse", "formula"]
    assert len(front) > 2
    for row, entry in zip(rows, front, strict=True):
        size, train, test, formula = row.lstrip(" *").split(maxsplit=3)
        assert (int(size), formula) == (entry["size"], entry["formula"])
        assert row.lstrip().startswith("*") == entry["chosen"]
        assert float(train) == pytest.approx(mse(formula, "train.csv"))
        assert float(test) == pytest.approx(mse(formula, "test.csv"))


@pytest.mark.parametrize("command", [GP, CLASSIC])
def test_neither_test_rows_nor_statistics_change_the_choice(cli, command):
    write_rows("contrary.csv", 25, seed=2, sign=-1)
    alone = cli(f"{command} --json").json
    tested = cli(f"{command} --test contrary.csv --out run --json").json
    assert tested["formula"] == alone["formula"]
    assert [e["formula"] for e in tested["front"]] == [e["formula"] for e in alone["front"]]
    assert not min(tested["front"], key=lambda entry: entry["test"]["mse"])["chosen"]


def test_out_writes_three_files_and_the_folder_keeps_them(cli):
    found = cli(f"{CLASSIC} --test test.csv --out logs/run.txt --json").json
    *generations, last = lines_of("logs/run.txt.csv")
    number, mean, best, worst, duplicates, better, worse = np.array(generations).T
    assert number.tolist() == list(range(1, 31))
    assert ((best <= mean) & (mean <= worst) & (duplicates < 30) & (better + worse <= 30)).all()
    assert best[-1] == pytest.approx(nrmse(found["front"][-1]["formula"], "train.csv"), rel=1e-4)
    assert last == [pytest.approx(nrmse(found["formula"], "test.csv"))]
    log = Path("logs/run.txt").read_text()
    assert Path("Output/1/Run.log").read_text() in log
    assert float(log.split()[-1]) == pytest.approx(last[0], rel=1e-5)
    assert imread("logs/run.txt.png").std() > 0

    kept = {"log": "run.txt", "csv": "run.txt.csv", "png": "run.txt.png"}
    first = {kind: Path("logs", name).read_bytes() for kind, name in kept.items()}
    cli(f"{GP} --out logs/run.txt")
    assert [len(line) for line in lines_of("logs/run.txt.csv")] == [7] * 4
    assert {kind: Path(f"Output/1/generations.{kind}").read_bytes() for kind in kept} == first


@pytest.mark.parametrize("fitness", [[], [0.0], [np.nan, np.inf], [0.0, 1e-16, 1e150]])
def test_the_plot_takes_any_fitness(fitness):
    figure = plot([Generation(value, value, value, 0, 1, 2) for value in fitness])
    figure.draw_without_rendering()
    np.testing.assert_array_equal(figure.axes[0].lines[0].get_ydata(), fitness)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--nvariables 3", "has 2 inputs"),
        ("--nvariables two", "--nvariables"),
        ("--elitism maybe", "--elitism"),
        ("--train test.csv", "one training file"),
        ("--out train.csv", "overwrite the input train.csv"),
        ("--out train", "overwrite the input train.csv"),
        ("--test test.csv --out ./test", "overwrite the input test.csv"),
        ("--out link", "overwrite the input link.png"),
        ("--out train.csv/run", "can't write to train.csv/run"),
        ("--out folder", "can't write to folder.csv"),
        ("--out ''", "can't write"),
        ("--out run --log run", "other results"),
        ("--out Output/1/Run.log", "other results"),
        ("--out Output/Run.log", "other results"),
    ],
)
def test_mistakes_are_refused_before_the_search(refused, flags, cause):
    Path("link.png").symlink_to("train.csv")
    Path("folder.csv").mkdir()
    before = Path("train.csv").read_bytes()
    assert cause in refused(f"{GP} {flags}")
    assert Path("train.csv").read_bytes() == before
    assert not any(map(Path.exists, map(Path, ["Output/1", "link", "folder"])))


def test_the_data_must_be_given(refused):
    assert "one training file" in refused("gp --ngen 3")
