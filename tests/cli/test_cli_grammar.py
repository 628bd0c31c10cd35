"""The grammar subcommand."""

from pathlib import Path

import numpy as np
import pytest
from cli_kit import evaluate, read_csv, write_csv

import cfr

GRAMMAR = "grammar data.csv --inputs x --grammar polynomial --max-length 11 --threads 1"
X = np.linspace(1, 4, 30)
Y = -2 * X**2 - 1 + np.random.default_rng(0).normal(0, 0.1, 30)
ERR = X / 20


@pytest.fixture(autouse=True)
def _file(_scratch_folder):
    write_csv("data.csv", {"x": X, "y": Y, "err": ERR, "early": X < 3})


def squares(formula):
    return (evaluate(formula, {"x": X}) - Y) ** 2


@pytest.mark.parametrize(
    ("flags", "train", "test"),
    [
        ("", range(30), []),
        ("--train 0:29", range(30), []),
        ("--train 5:19", range(5, 20), range(20, 30)),
        ("--train 10:29 --test 2:2", range(10, 30), [2]),
        ("--test 10:14", [*range(10), *range(15, 30)], range(10, 15)),
    ],
)
def test_row_ranges(cli, flags, train, test):
    found = cli(f"{GRAMMAR} {flags} --json").json
    assert found["rows"] == {"train": len(train), "test": len(test)}
    for part, rows in {"train": train, "test": test}.items():
        expected = pytest.approx(squares(found["formula"])[rows].mean()) if rows else None
        assert (found[part] and found[part]["mse"]) == expected


def test_the_seed_fixes_the_shuffle(cli):
    errors = []
    for flags in ("--shuffle --seed 1", "--shuffle --seed 1", "--shuffle --seed 2", "--seed 1"):
        found = cli(f"{GRAMMAR} --train 0:28 {flags} --json").json
        errors.append(np.abs(squares(found["formula"]) - found["test"]["mse"]).argmin())
    assert errors[0] == errors[1]
    assert len(set(errors[1:])) == 3
    assert errors[-1] == 29


@pytest.mark.parametrize(("flag", "sigma"), [("0.2", 0.2), ("err", ERR)])
def test_noise_sigma_scales_the_description_length(cli, flag, sigma):
    found = cli(f"{GRAMMAR} --noise-sigma {flag} --json").json
    length = found["description_length"]
    assert length["residuals"] == pytest.approx((squares(found["formula"]) / sigma**2).sum() / 2)
    shown = cli(f"{GRAMMAR} --noise-sigma {flag}").row("Description length")
    assert shown.startswith(f"{length['total']:.6g} nats")


def test_a_large_sigma_leaves_only_a_constant(cli):
    assert cli(f"{GRAMMAR} --noise-sigma 1000 --json").json["size"] == 1


@pytest.mark.parametrize("flags", ["--weights err", "--obj abserr"])
def test_other_losses_have_no_description_length(cli, flags):
    assert cli(f"{GRAMMAR} {flags} --json").json["description_length"] is None


def test_the_list_has_every_model(cli):
    ran = cli(f"{GRAMMAR} --search exhaustive --list lists/all.csv")
    models = read_csv("lists/all.csv")
    assert "  6 models, " in ran.out
    assert sorted(int(model["length"]) for model in models) == [1, 5, 7, 9, 11, 11]
    lengths = [float(model["description_length"]) for model in models]
    assert lengths == sorted(lengths)
    for model in models:
        assert model["formula"][0] not in "-'"
        assert float(model["loss"]) == pytest.approx(squares(model["formula"]).mean())
    assert read_csv("Output/1/models.csv") == models


def test_an_endless_search_is_announced_at_its_start(cli):
    flags = "--search exhaustive --max-length 60 --time-limit 0.05 --threads 1"
    lines = cli(f"grammar --dataset data.csv --inputs x {flags}").err.splitlines()
    assert lines[2].startswith("Notice: an exhaustive search of these")
    assert cfr.load("Output/1/model.json").names == ("x",)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--train 0:30", "--train 0:30 goes past the last row; the data has rows 0:29"),
        ("--test 20:40", "--test 20:40 goes past"),
        ("--train 9:3", "--train 9:3 ends before"),
        ("--train -1:3", "(--train) must be"),
        ("--train data.csv", "(--train) must be"),
        ("--train 3:3", "--train leaves 1 row"),
        ("--test 0:29", "--test leaves 0 rows"),
        ("--train 0:10 --test 10:20", "--train and --test share 1 row"),
        ("--train 0:10 --test-fraction 0.1", "--train and --test-fraction"),
        ("--train 0:24 --weights early", "test rows have weight zero"),
        ("--noise-sigma 0", "noise_sigma must be a number above 0"),
        ("--noise-sigma 0,1", "give --noise-sigma a number"),
        ("--noise-sigma 1 --dy err", "--noise-sigma and --dy"),
        ("--dataset data.csv", "or with --dataset"),
        ("--list ./data.csv", "--list would overwrite the input"),
        ("--inputs y", "give --target one of 'x', 'err'"),
    ],
)
def test_mistakes_are_refused_before_the_search(refused, flags, cause):
    assert cause in refused(f"{GRAMMAR} {flags}")
    assert not Path("Output/1").exists()
