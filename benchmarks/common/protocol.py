"""The protocol for tables: splits, a run of ours and of the peer, and how results are summed up."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
import sympy

import cfr
from common.measuring import Figures, Measures, in_parallel, timed

SEED = 2027
"""Of full runs. The scorecard, which guides tuning, has others."""
OPERON_SYMBOLS = "add,sub,mul,div,sin,cos,exp,log,sqrt,constant,variable"

Options = dict[str, Any]


class Rows(NamedTuple):
    X: np.ndarray
    y: np.ndarray

    def take(self, rows: np.ndarray) -> Rows:
        return Rows(self.X[rows], self.y[rows])


@cache
def find(folder: Path, name: str) -> Path:
    """The data file of that name, at any depth."""
    for path in sorted(folder.rglob(f"{name}.*")):
        if path.suffix in (".csv", ".gz"):
            return path
    raise SystemExit(f"{folder} has no data file named {name}")


def read(path: Path) -> pd.DataFrame:
    """Not by our own reader, so that every build gets the same rows."""
    separator = "\t" if ".tsv" in path.suffixes else ","
    # Read as text, since pandas' own conversion of numbers isn't always exact.
    table = pd.read_csv(path, sep=separator, dtype=object).astype(float)
    return table.dropna(how="all").dropna(how="all", axis="columns")


@cache
def load(path: Path) -> Rows:
    """The target is the column of that name, or else the first."""
    table = read(path)
    y = table.pop("target" if "target" in table else table.columns[0])
    return Rows(np.array(table, float), np.array(y, float))


def split(path: Path, seed: int) -> tuple[Rows, Rows]:
    return split_rows(load(path), seed)


def split_rows(data: Rows, seed: int) -> tuple[Rows, Rows]:
    order = np.random.default_rng(seed).permutation(len(data.y))
    cut = round(0.75 * len(order))
    return data.take(order[:cut]), data.take(order[cut:])


def sympy_size(expression: sympy.Expr) -> int:
    return sum(1 for _ in sympy.preorder_traversal(expression))


def standard_curves(are_tried: bool) -> AbstractContextManager[object]:
    """Users have no option for this, since it only serves to measure what the curves add."""
    return nullcontext() if are_tried else patch("cfr.searches.auto.standard_curves", list)


def search(
    rows: Rows, options: Options, names: Sequence[str] | None = None
) -> tuple[cfr.Model, float]:
    """The chosen model and the CPU seconds, on one thread."""
    engine = cfr.Engine(threads=1, **options)
    return timed(lambda: engine.fit(*rows, names=names).model, time.process_time)


def errors_of(predict: Callable[[np.ndarray], np.ndarray], train: Rows, test: Rows) -> Measures:
    def mse(prediction: Any, data: Rows) -> float:
        with np.errstate(all="ignore"):
            return float(np.nan_to_num(np.mean((prediction - data.y) ** 2), nan=np.inf))

    of_mean = mse(train.y.mean(), test)
    # Below the rounding of single precision, in which many files are, all fits are alike.
    error = max(mse(predict(test.X), test), 1e-12 * of_mean)
    return {
        "train_mse": mse(predict(train.X), train),
        "test_mse": error,
        "over_mean": error / of_mean,
        "blow_up": error > 2 * of_mean,
    }


def run_cfr(path: Path, seed: int, options: Options) -> Measures:
    train, test = split(path, seed)
    model, seconds = search(train, options | {"seed": seed})
    size = sympy_size(model.to_sympy())
    return errors_of(model.predict, train, test) | {"size": size, "cpu_seconds": seconds}


def run_operon(path: Path, seed: int, seconds: int) -> Measures:
    """Its set-up is not timed, and its size is counted before its scaling is undone."""
    from pyoperon.sklearn import SymbolicRegressor
    from sklearn.ensemble import RandomForestRegressor

    train, test = split(path, seed)
    centre, scale = train.X.mean(axis=0), train.X.std(axis=0)

    def standard(X: Any) -> Any:
        return np.asfortranarray((X - centre) / np.where(scale > 0, scale, 1))

    X, y = standard(train.X), (train.y - train.y.mean()) / train.y.std()
    forest = RandomForestRegressor(30, random_state=seed).fit(X[:2000], y[:2000])
    peer = SymbolicRegressor(
        allowed_symbols=OPERON_SYMBOLS,
        objectives=["r2", "length"],
        optimizer_iterations=1,
        max_length=50,
        max_time=seconds,
        generations=10**7,
        max_evaluations=10**12,
        uncertainty=[float(np.std(forest.predict(X[:2000]) - y[:2000]))],
        n_threads=1,
        random_state=seed,
    )
    _, spent = timed(lambda: peer.fit(X, y), time.process_time)
    size = sympy_size(sympy.sympify(peer.get_model_string(peer.model_, 10)))

    def predict(rows: np.ndarray) -> np.ndarray:
        return peer.predict(standard(rows)) * train.y.std() + train.y.mean()

    return errors_of(predict, train, test) | {"size": size, "cpu_seconds": spent}


def over_seeds(
    run: Callable[..., Measures], paths: Sequence[Path], seeds: Sequence[int], setting: Any
) -> list[list[Measures]]:
    """For each file, a run for each seed."""
    runs = in_parallel(run, [(path, seed, setting) for path in paths for seed in seeds])
    return [runs[i : i + len(seeds)] for i in range(0, len(runs), len(seeds))]


def column(runs: Iterable[Measures], name: str) -> np.ndarray:
    return np.array([run[name] for run in runs])


def median(runs: Iterable[Measures], name: str) -> float:
    return float(np.median(column(runs, name)))


def log_ratios(ratios: Iterable[float]) -> np.ndarray:
    """No single set counts for more than a factor of 20."""
    return np.log(np.clip(list(ratios), 0.05, 20))


def mean_ratio(ratios: Iterable[float]) -> float:
    return float(np.exp(log_ratios(ratios).mean()))


def blow_ups(runs: Sequence[Measures]) -> Figures:
    """The runs with over twice the test error of predicting the mean."""
    worst = column(runs, "over_mean").max()
    return {"runs": len(runs), "count": column(runs, "blow_up").sum(), "worst": worst}
