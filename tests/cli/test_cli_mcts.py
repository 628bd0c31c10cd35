"""The mcts subcommand."""

import numpy as np
import pytest
from cli_kit import evaluate, noisy_curve, read_csv, write_csv
from matplotlib.figure import Figure
from matplotlib.image import imread

import cfr
from cfr.cli import reading
from cfr.cli.grid import draw
from cfr.cli.parser import Parser

QUICK = "-i 60 --threads 1"


@pytest.fixture
def figures(monkeypatch):
    """The plots by file name, undrawn, since drawing takes longer than these searches."""
    kept = {}
    monkeypatch.setattr(Figure, "savefig", lambda figure, path: kept.update({path.name: figure}))
    return kept


def lines(figure):
    return {line.get_label(): line for line in figure.axes[0].lines}


def test_a_data_file_gets_a_history_and_plots(cli):
    data = noisy_curve()
    write_csv("data.csv", {"$\\cost$": data["y"], "x": data["x"]})
    ran = cli(f"mcts data.csv --target 1 {QUICK} -l results")
    history = read_csv("results/1/history.csv")
    assert len(ran.section("History")) == 1 + len(history) > 1
    for entry in history:
        errors = evaluate(entry["formula"], data) - data["y"]
        assert float(entry["loss"]) == pytest.approx(np.mean(errors**2), rel=1e-2)
    assert all(imread(f"results/1/{name}.png").std() > 0 for name in ("error", "fit"))


@pytest.mark.parametrize(
    "function", ["sub -1e0 sin x", "'sub -1 sin x'", "-sin(x)-1", "'-sin(x) - 1'", "-1 - 'sin(x)'"]
)
def test_each_form_of_a_function_is_plotted_under_the_model(cli, figures, function):
    found = cli(f"mcts -o {function} --lower -2e0 --upper 1 {QUICK} --json").json
    drawn = lines(figures["fit.png"])
    x, y = drawn["train rows"].get_xydata().T
    assert np.unique(x) == pytest.approx(np.linspace(-2, 1, 100))
    assert y == pytest.approx(-np.sin(x) - 1)
    for label, formula in {"true": "-sin(x) - 1", "found": found["formula"]}.items():
        x, y = drawn[label].get_xydata().T
        assert y == pytest.approx(evaluate(formula, {"x": x}))
    chosen = lines(figures["error.png"])["chosen model"]
    assert chosen.get_ydata() == pytest.approx([found["train"]["mse"] ** 0.5])


def test_the_classic_preset(cli, figures):
    found = cli("mcts -o 'x*y + sin(x)' --preset classic -i 70 -d 3 -s 4 --json").json
    assert (found["rows"]["train"], found["visited"], found["seed"]) == (50, 70, 4)
    assert found["size"] <= 3
    assert [each.get_label() for each in figures["fit.png"].axes[0].collections] == [
        "true",
        "found",
    ]


def test_more_inputs_each_with_its_own_range(cli, figures):
    grid = "-v 3 --lower -1,0,5 --upper 7 --points 2,3,4 --samples 30 --test-fraction 0.25"
    ran = cli(f"mcts -o x*z {grid} {QUICK} --json")
    assert (ran.json["features"], ran.json["rows"]) == (["x", "y", "z"], {"train": 18, "test": 6})
    assert "only 24 points" in ran.err
    assert cfr.load("Output/1/model.json").ranges.tolist() == [[-1, 7], [0, 7], [5, 7]]
    true, predicted = lines(figures["fit.png"])["test rows"].get_xydata()[:6].T
    assert set(true) <= {x * z for x in (-1, 7) for z in np.linspace(5, 7, 4)}
    assert np.mean((true - predicted) ** 2) == pytest.approx(ran.json["test"]["mse"])


@pytest.mark.usefixtures("figures")
def test_samples_that_are_not_finite_are_dropped(cli):
    ran = cli(f"mcts -o ln x --points 21 {QUICK} --json")
    assert ran.json["rows"]["train"] == 10
    assert "Notice: dropped 11 of 21 samples" in ran.err


@pytest.mark.parametrize("shape", [(7, 9), (100,) * 5, (1000,) * 40, (2,) * 100])
def test_the_seed_draws_distinct_points_from_any_grid(shape):
    axes = [np.arange(points) / 2 for points in shape]
    X = draw(axes, 60, seed=1)
    assert np.unique(X, axis=0).shape == (60, len(shape))
    assert all(np.isin(x, axis).all() and np.ptp(x) for x, axis in zip(X.T, axes, strict=True))
    assert (draw(axes, 60, seed=1) == X).all()
    assert (draw(axes, 60, seed=2) != X).any()


def test_all_flags_for_a_files_form_are_listed():
    parser = Parser("", None)
    reading.add_arguments(parser)
    assert set(parser._option_string_actions) == {"-h", "--help", *reading.FLAGS}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "either a data file"),
        ("data.csv -o x", "either a data file"),
        ("data.csv --lower=0", "--lower is for a function"),
        ("data.csv -v 2", "-v is for a function"),
        ("-o x --target y", "--target is for a data file"),
        ("-o x --no-header", "--no-header is for a data file"),
        ("-o add x", "at its end"),
        ("-o x+y -v 1", "has 2 inputs"),
        ("-o x --lower 10", "--lower must be below --upper"),
        ("-o x+y --points 2,3,4", "--points has 3 values"),
        ("-o x -v 11 --samples 1000000", "above the limit of 10,000,000"),
        ("-o x -v 11 --points 1000000", "above the limit of 10,000,000"),
        ("-o ln x --upper 0", "finite on 0 of 100 samples"),
    ],
)
def test_mistakes_are_refused_before_the_search(refused, flags, cause):
    assert cause in refused(f"mcts {flags}")
