"""Threads, large tables and checkpoints, for every method. It needs no data files."""

import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import cfr
from measuring import in_new_process, peak_bytes
from protocol import in_parallel, run_parts

METHODS = ("cfr", "gp", "grammar", "mcts", "auto")
_EXHAUSTIVE: dict[str, Any] = {"search": "exhaustive", "max_length": 22}


def table(rows: int, inputs: int, noise: float = 0.1) -> tuple[np.ndarray, np.ndarray]:
    """The noise is a share of the law's standard deviation."""
    rng = np.random.default_rng(rows + inputs)
    X, y = np.empty((rows, inputs)), np.empty(rows)
    for first in range(0, rows, 50_000):  # so that making it leaves no mark on the peak memory
        x = X[first : first + 50_000]
        x[:] = rng.uniform(1, 4, x.shape)
        law = x[:, 0] * x[:, 3] / (1 + x[:, 5]) + np.sqrt(x[:, 1])
        y[first : first + 50_000] = law + noise * law.std() * rng.normal(size=len(x))
    return X, y


def rough_table() -> tuple[np.ndarray, np.ndarray]:
    """No short formula fits it, so every search has to work on large ones."""
    X, y = table(1_000, 8)
    return X, y + np.abs(X[:, 2] - X[:, 4]) * np.sin(X[:, 6] * X[:, 0])


def _timed(
    method: str, data: tuple[np.ndarray, np.ndarray], **options: Any
) -> tuple[float, cfr.Result]:
    started = time.perf_counter()
    result = cfr.Engine(method, **options).fit(*data)
    return time.perf_counter() - started, result


def threads(_: Path) -> None:
    """The serial share is Karp and Flatt's, so it includes all waiting."""
    data = rough_table()
    for method in METHODS:
        other = _EXHAUSTIVE if method == "grammar" else {"breadth": 8}
        for options in ({}, other | {"effort": 1}):
            runs = [[_timed(method, data, threads=n, **options) for n in (1, 2)] for _ in range(2)]
            one, two = (min(pair[i][0] for pair in runs) for i in (0, 1))
            same = runs[0][0][1].front == runs[0][1][1].front
            serial = max(2 * two / one - 1, 0)
            print(
                f"{method} {options or ''}: {one:.2f} s, {one / two:.2f}x on two threads,", end=" "
            )
            print(f"{'the same' if same else 'ANOTHER'} front; serial share {serial:.1%},", end=" ")
            print(f"so {1 / (serial + (1 - serial) / 16):.0f}x on 16", flush=True)


def _large_fit(method: str, rows: int, inputs: int, options: dict[str, Any]) -> str:
    X, y = table(rows, inputs)
    cfr.Engine(method)  # imports
    before = peak_bytes()
    seconds, result = _timed(method, (X, y), **options)
    extra = peak_bytes() - before
    X_new, y_new = table(20_000, inputs) if rows != 20_000 else table(20_001, inputs)
    r2 = 1 - np.mean((result.model.predict(X_new) - y_new) ** 2) / y_new.var()
    return (
        f"{method}, {rows:,} x {inputs}, {options}: {seconds:.2f} s, test R2 {r2:.4f}, size "
        f"{result.model.size}, {extra / 1e6:.0f} MB more,"
        f" {extra / (X.nbytes + y.nbytes):.2f}x the data"
    )


def _in_a_fresh_process(*arguments: Any) -> None:
    print(in_new_process(_large_fit, *arguments), flush=True)


def million(_: Path) -> None:
    for method in METHODS:
        _in_a_fresh_process(method, 1_000_000, 12, {"time_limit": 3})


def growth(_: Path) -> None:
    for method in METHODS:
        for rows in (100_000, 1_000_000, 10_000_000):
            _in_a_fresh_process(method, rows, 12, {"effort": 0.2})


def wide(_: Path) -> None:
    for method in METHODS:
        _in_a_fresh_process(method, 2_000, 1_000, {"time_limit": 3})
    _in_a_fresh_process("cfr", 2_000, 12, {"depth": 30})


def checkpoints(_: Path) -> None:
    """Runs this short write only at the start and the end, more often than long ones do."""
    data = rough_table()
    for method in METHODS:
        plain, kept = [], []
        for _repeat in range(3):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "state")
                plain.append(_timed(method, data, threads=1)[0])
                kept.append(_timed(method, data, threads=1, checkpoint=path)[0])
                size = path.stat().st_size
        print(
            f"{method}: {min(kept) / min(plain) - 1:+.1%} on {min(plain):.1f} s,"
            f" {size / 1e3:.0f} kB"
        )


def _cpu_seconds(run: tuple[str, float, Path | None]) -> tuple[float, float]:
    """And the size of the largest checkpoint."""
    method, effort, path = run
    sizes = [0]

    def watch(_: cfr.Progress) -> None:
        sizes.append(path.stat().st_size if path else 0)

    started = time.process_time()
    cfr.Engine(method, effort=effort, threads=1, checkpoint=path).fit(
        *rough_table(), progress=watch
    )
    return time.process_time() - started, max(sizes)


def long_checkpoints(_: Path) -> None:
    """Runs that outlast the default interval, with and without, side by side."""
    for method, effort in zip(METHODS, (30, 18, 22, 25, 14), strict=True):
        with tempfile.TemporaryDirectory() as folder:
            runs = [(method, effort, path) for path in (None, Path(folder, "state"))]
            (plain, _size), (kept, size) = in_parallel(_cpu_seconds, runs)
        print(
            f"{method}: {kept / plain - 1:+.1%} on {plain:.0f} s, {size / 1e3:.0f} kB", flush=True
        )


if __name__ == "__main__":
    run_parts(__doc__, threads, million, growth, wide, checkpoints, long_checkpoints)
