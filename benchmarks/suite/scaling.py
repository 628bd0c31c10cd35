"""Time, memory, threads, large tables and checkpoints, for every method, on made-up tables."""

import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import cfr
from common.measuring import (
    Figures,
    Measures,
    in_new_process,
    in_parallel,
    peak_bytes,
    run_alone,
    timed,
)

METHODS = ("cfr", "gp", "grammar", "mcts", "auto")
EXHAUSTIVE = {"method": "grammar", "search": "exhaustive", "max_length": 22}


def table(rows: int, inputs: int) -> tuple[np.ndarray, np.ndarray]:
    """The noise is a tenth of the law's standard deviation."""
    rng = np.random.default_rng(rows + inputs)
    X, y = np.empty((rows, inputs)), np.empty(rows)
    for first in range(0, rows, 50_000):  # so that making it leaves no mark on the peak memory
        x = X[first : first + 50_000]
        x[:] = rng.uniform(1, 4, x.shape)
        law = x[:, 0] * x[:, 3] / (1 + x[:, 5]) + np.sqrt(x[:, 1])
        y[first : first + 50_000] = law + 0.1 * law.std() * rng.normal(size=len(x))
    return X, y


def _rough_fit(
    options: dict[str, Any],
    timer: Callable[[], float] = time.perf_counter,
    rows: int = 1_000,
    progress: Callable[[cfr.Progress], None] | None = None,
) -> tuple[cfr.Result, float]:
    """No short formula fits its table, so every search has to work on large ones."""
    X, y = table(rows, 8)
    y += np.abs(X[:, 2] - X[:, 4]) * np.sin(X[:, 6] * X[:, 0])
    engine = cfr.Engine(**{"threads": 1} | options)
    return timed(lambda: engine.fit(X, y, progress=progress), timer)


def on_one_thread(options: dict[str, Any], rows: int = 1_000) -> Measures:
    result, seconds = _rough_fit(options, time.process_time, rows)
    return {"cpu_seconds": seconds, "evaluation_seconds": seconds / result.evaluations}


def on_two_threads(options: dict[str, Any], turns: int = 1) -> Measures:
    runs = [[_rough_fit(options | {"threads": n}) for n in (1, 2)] for _ in range(turns)]
    one, two = (min(seconds for _, seconds in own) for own in zip(*runs, strict=True))
    (alone, _), (shared, _) = runs[0]
    return {"speed_up": one / two, "same_front": alone.front == shared.front}


def _large_fit(rows: int, inputs: int, options: dict[str, Any]) -> Measures:
    X, y = table(rows, inputs)
    engine = cfr.Engine(threads=2, **options)
    before = peak_bytes()
    result, seconds = timed(lambda: engine.fit(X, y))
    extra = peak_bytes() - before
    X_new, y_new = table(20_001, inputs)
    error = np.mean((result.model.predict(X_new) - y_new) ** 2)
    over_data = extra / (X.nbytes + y.nbytes)
    return {
        "seconds": seconds,
        "test_mse": error,
        "r2": 1 - error / y_new.var(),
        "megabytes": extra / 1e6,
        "over_data": over_data,
        "in_time": seconds <= 1.1 * options.get("time_limit", np.inf),
        "in_memory": over_data <= 3,
    }


def large_fit(rows: int, inputs: int, options: dict[str, Any]) -> Measures:
    return in_new_process(_large_fit, rows, inputs, options)


def with_checkpoint(options: dict[str, Any], timer: Callable[[], float]) -> Measures:
    sizes = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "state")

        def watch(_: object = None) -> None:
            sizes.append(path.stat().st_size if path.exists() else 0)

        plain, plain_seconds = _rough_fit(options, timer, progress=watch)
        kept, seconds = _rough_fit(options | {"checkpoint": path}, timer, progress=watch)
        watch()
    return {
        "seconds": seconds,
        "plain_seconds": plain_seconds,
        "file_megabytes": max(sizes) / 1e6,
        "same_front": kept.front == plain.front,
    }


def default_runs(_: Path) -> Figures:
    def run(**options: Any) -> tuple[str, float, float]:
        return run_alone(str(Path(__file__).with_name("default_run.py")), json.dumps(options))

    short, long = (run(method="gp", generations=count)[2] for count in (20, 1_500))
    seconds = {method: float(run(method=method)[0]) for method in METHODS}
    return {"seconds": seconds, "gp_growth_megabytes": long - short}


def threads(_: Path) -> Figures:
    """The serial share is Karp and Flatt's, and the speed-up on 16 cores Amdahl's from it."""
    settings = {method: {"method": method} for method in METHODS}
    settings["exhaustive"] = EXHAUSTIVE | {"effort": 1}
    found = {}
    for name, options in settings.items():
        runs = [on_two_threads(options, turns=2)]
        if options["method"] != "grammar":
            runs.append(on_two_threads(options | {"breadth": 8, "effort": 1}, turns=2))
        shares = [max(2 / run["speed_up"] - 1, 0) for run in runs]
        found[name] = {
            "runs": [run | {"serial_share": s} for run, s in zip(runs, shares, strict=True)],
            "on_16": 1 / (shares[-1] + (1 - shares[-1]) / 16),
            "same_front": all(run["same_front"] for run in runs),
        }
    return found


def _over_methods(rows: int, inputs: int, **options: Any) -> Figures:
    """The worst of each measure."""
    runs = [large_fit(rows, inputs, options | {"method": method}) for method in METHODS]
    found = {name: max(run[name] for run in runs) for name in ("seconds", "megabytes", "over_data")}
    return found | {"r2": min(run["r2"] for run in runs)}


def large_tables(_: Path) -> Figures:
    return {
        "million": _over_methods(1_000_000, 12, time_limit=3),
        "growth": [_over_methods(rows, 12, effort=0.2) for rows in (10**5, 10**6, 10**7)],
        "wide": _over_methods(2_000, 1_000, time_limit=3),
        "deep": large_fit(2_000, 12, {"depth": 30}),
    }


def checkpoints(_: Path) -> Figures:
    """Short runs write only at the start and the end. Long ones outlast the default interval."""
    short = []
    for method in METHODS:
        runs = [with_checkpoint({"method": method}, time.perf_counter) for _ in range(3)]
        kept, plain = (min(run[name] for run in runs) for name in ("seconds", "plain_seconds"))
        short.append(kept / plain - 1)
    efforts = zip(METHODS, (30, 18, 22, 25, 14), strict=True)
    tasks = [({"method": name, "effort": effort}, time.process_time) for name, effort in efforts]
    long = in_parallel(with_checkpoint, tasks)
    largest = int(np.argmax([run["file_megabytes"] for run in long]))
    return {
        "short_overhead": max(short),
        "long_overhead": max(run["seconds"] / run["plain_seconds"] - 1 for run in long),
        "largest": {"method": METHODS[largest], "megabytes": long[largest]["file_megabytes"]},
    }


SECTIONS = (default_runs, threads, large_tables, checkpoints)
