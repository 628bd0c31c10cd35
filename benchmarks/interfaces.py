"""What each way in adds to a fit and a prediction: the command line, Engine and the estimator."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import cfr
from cfr.sklearn import SymbolicRegressor
from scaling import METHODS, table

EFFORT = 0.1
FORMULA = "a*x0*x3/(b + x5) + c*sqrt(x1)"


def seconds(action: Callable[[], object]) -> str:
    started = time.perf_counter()
    action()
    return f"{time.perf_counter() - started:.3f}"


def command(folder: Path, *words: str) -> str:
    line = [sys.executable, "-m", "cfr", *words]
    return seconds(partial(subprocess.run, line, cwd=folder, capture_output=True, check=True))


def report(rows: int, folder: Path) -> None:
    X, y = table(rows, 6)
    header = ",".join([*(f"x{i}" for i in range(6)), "y"])
    np.savetxt(folder / "data.csv", np.c_[X, y], "%.7g", ",", header=header, comments="")
    show = partial(print, f"{rows:,} rows", sep=" | ", flush=True)
    flags = ("--effort", str(EFFORT), "--test-fraction", "0")
    for method in METHODS:
        estimator = SymbolicRegressor(method, effort=EFFORT, random_state=13)
        show(
            method,
            command(folder, "-t" if method == "cfr" else method, "data.csv", *flags),
            seconds(partial(cfr.Engine(method, effort=EFFORT).fit, X, y)),
            seconds(partial(estimator.fit, X, y)),
        )
    model = estimator.model_
    model.save(folder / "model.json")
    predict = ("predict", "model.json", "data.csv", "--out", "predictions.csv")
    in_python = (seconds(partial(each.predict, X)) for each in (model, estimator))
    show("predict", command(folder, *predict), *in_python)
    show(
        "predict with intervals",
        command(folder, *predict, "--interval", "0.95"),
        seconds(partial(model.prediction_interval, X)),
    )
    show(
        "fit",
        command(folder, "fit", FORMULA, "data.csv"),
        seconds(partial(cfr.fit_formula, FORMULA, X, y)),
    )
    show("auto --report", command(folder, "auto", "data.csv", *flags, "--report"))
    show("export", command(folder, "export", "model.json"))


if __name__ == "__main__":
    print("Table | Job | Command, s | Python | Estimator")
    for size in (100, 1_000_000):
        with tempfile.TemporaryDirectory() as scratch:
            report(size, Path(scratch))
