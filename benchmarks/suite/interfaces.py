"""What each way in adds to a fit and a prediction: the command line, Engine and the estimator."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np

import cfr
from common.measuring import Figures, Measures, timed
from suite.scaling import METHODS, table

EFFORT = 0.1
SIZES = (100, 1_000_000)
FORMULA = "a*x0*x3/(b + x5) + c*sqrt(x1)"
_SEARCH = ("data.csv", "--effort", str(EFFORT), "--test-fraction", "0")
_PREDICT = ("predict", "model.json", "data.csv", "--out", "predictions.csv")
COMMANDS = {
    **{method: ("-t" if method == "cfr" else method, *_SEARCH) for method in METHODS},
    "fit": ("fit", FORMULA, "data.csv"),
    "predict": _PREDICT,
    "predict --interval": (*_PREDICT, "--interval", "0.95"),
    "auto --report": ("auto", *_SEARCH, "--report"),
    "export": ("export", "model.json"),
}


def _seconds(action: Callable[[], object]) -> float:
    return timed(action)[1]


def _command_seconds(rows: int, jobs: Iterable[str]) -> dict[str, float]:
    X, y = table(rows, 6)
    with tempfile.TemporaryDirectory() as folder:
        header = ",".join([*(f"x{i}" for i in range(6)), "y"])
        np.savetxt(Path(folder, "data.csv"), np.c_[X, y], "%.7g", ",", header=header, comments="")
        cfr.fit_formula(FORMULA, X, y).model.save(Path(folder, "model.json"))
        run = partial(subprocess.run, cwd=folder, capture_output=True, check=True)
        return {
            job: _seconds(partial(run, [sys.executable, "-m", "cfr", *COMMANDS[job]]))
            for job in jobs
        }


def start_up(job: str) -> Measures:
    """On a small table, a command's time is mostly that of starting."""
    return {"seconds": _command_seconds(SIZES[0], [job])[job]}


def _python_seconds(rows: int) -> dict[str, list[float]]:
    """By the package's own classes, and then by the estimator where it does that job."""
    from cfr.sklearn import SymbolicRegressor

    X, y = table(rows, 6)
    found = {}
    for method in METHODS:
        estimator = SymbolicRegressor(method, effort=EFFORT, random_state=13)
        ways = cfr.Engine(method, effort=EFFORT), estimator
        found[method] = [_seconds(partial(way.fit, X, y)) for way in ways]
    model = estimator.model_
    return found | {
        "fit": [_seconds(partial(cfr.fit_formula, FORMULA, X, y))],
        "predict": [_seconds(partial(way.predict, X)) for way in (model, estimator)],
        "predict --interval": [_seconds(partial(model.prediction_interval, X))],
    }


def interfaces(_: Path) -> Figures:
    """For each job and size, the seconds of each way in."""
    found: Figures = {job: [] for job in COMMANDS}
    for rows in SIZES:
        in_python = _python_seconds(rows)
        for job, seconds in _command_seconds(rows, COMMANDS).items():
            found[job].append([seconds, *in_python.get(job, [])])
    return found


SECTIONS = (interfaces,)
