"""What each search command does alike, under both presets."""

import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from cli_kit import evaluate, read_columns, write_csv

import cfr
from cfr.searches.job import Job

NAMES = ["N", "E", "I", "beta", "lambda", "rain_%", "a b", "a_b", "T (K)", "θ"]
RNG = np.random.default_rng(0)
X = RNG.uniform(-2, 2, (60, len(NAMES)))
Y = X[:, 4] + X[:, 6] - X[:, 7] + 0.1 * RNG.normal(size=60)
# Each command, and what makes it brief.
COMMANDS = {
    "auto": "--effort 0.02",
    "-t": "-g 5",
    "gp": "--ngen 5",
    "grammar": "--beam-width 2",
    "mcts": "-i 2000",
    "--preset classic -t": "-g 5 -f 1 -d 0",
    "gp --preset classic": "",
    "mcts --preset classic": "-i 20000",
}
DATA = "data.csv --target y --threads 1 --json"

pytestmark = pytest.mark.parametrize("command", COMMANDS)


@pytest.fixture(autouse=True)
def _data(_scratch_folder, monkeypatch):
    write_csv("data.csv", dict(zip(NAMES, X.T, strict=True)) | {"y": Y})
    # Drawing takes longer than these searches.
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)


def saved_model():
    return next(
        path for name in ("model.json", "*.Sol.json") for path in Path().glob(f"*/1/{name}")
    )


def test_awkward_names_survive_a_fit_a_move_and_an_export(cli, command):
    found = cli(f"{command} {DATA} {COMMANDS[command]}").json
    saved_model().rename("moved.json")
    shutil.rmtree("Output")
    model = cfr.load("moved.json")
    assert list(model.names) == found["features"] == NAMES
    assert {"a b", "a_b"} & {NAMES[column] for column in model.used}
    columns = dict(zip(model.symbols, X.T, strict=True))
    assert len(columns) == len(NAMES)
    for formula in (found["formula"], cli("export moved.json").out):
        assert evaluate(formula, columns) == pytest.approx(model.predict(X))
    Path("predicted.csv").write_text(cli("predict moved.json data.csv").out, "utf-8")
    *_, predicted = read_columns("predicted.csv").values()
    assert predicted == pytest.approx(model.predict(X))


def test_ctrl_c_reports_and_saves_the_best_so_far(cli, command, monkeypatch):
    presses = [signal.SIGINT]

    def press_once(*_):
        if presses:
            signal.raise_signal(presses.pop())
        return True

    monkeypatch.setattr(Job, "_observe", press_once)
    found = cli(f"{command} {DATA} --time-limit 60", status=130).json
    assert found["stop_reason"] == "interrupted"
    assert cfr.load(saved_model()).formula() == found["formula"]
