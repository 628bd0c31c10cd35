"""What all benchmarks share: data, splits, the peer, and how results are summed up."""

import argparse
import csv
import os
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

import cfr
from cfr.data import Dataset, ReadOptions, RoleOptions, assign_roles, read_table

OPERON_SYMBOLS = "add,sub,mul,div,sin,cos,exp,log,sqrt,constant,variable"


@dataclass(frozen=True)
class Outcome:
    train_mse: float
    test_mse: float
    mean_mse: float
    """The test error of predicting the training mean."""
    size: int
    cpu_seconds: float


def find(folder: Path, name: str) -> Path:
    """The data file of that name, at any depth."""
    for path in sorted(folder.rglob(f"{name}.*")):
        if path.suffix in (".csv", ".gz"):
            return path
    raise SystemExit(f"{folder} has no data file named {name}")


@cache
def load(path: Path) -> Dataset:
    table = read_table(path, ReadOptions())
    return assign_roles(table, RoleOptions(default_target="first")).dataset


def split(path: Path, seed: int) -> tuple[Dataset, Dataset]:
    data = load(path)
    order = np.random.default_rng(seed).permutation(len(data.y))
    cut = round(0.75 * len(order))
    return data.take(order[:cut]), data.take(order[cut:])


def sympy_size(expression: Any) -> int:
    import sympy

    return sum(1 for _ in sympy.preorder_traversal(expression))


def _outcome(
    predict: Callable[[Any], Any], train: Dataset, test: Dataset, size: int, seconds: float
) -> Outcome:
    def mse(prediction: Any, data: Dataset) -> float:
        with np.errstate(all="ignore"):
            return float(np.nan_to_num(np.mean((prediction - data.y) ** 2), nan=np.inf))

    errors = mse(predict(train.X), train), mse(predict(test.X), test), mse(train.y.mean(), test)
    return Outcome(*errors, size, seconds)


def run_cfr(path: Path, seed: int, options: dict[str, Any]) -> Outcome:
    train, test = split(path, seed)
    engine = cfr.Engine(seed=seed, threads=1, **options)
    start = time.process_time()
    model = engine.fit(train.X, train.y).model
    seconds = time.process_time() - start
    return _outcome(model.predict, train, test, sympy_size(model.to_sympy()), seconds)


def run_operon(path: Path, seed: int, seconds: int) -> Outcome:
    """Its set-up is not timed, and its size is counted before its scaling is undone."""
    import sympy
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
    start = time.process_time()
    peer.fit(X, y)
    spent = time.process_time() - start
    size = sympy_size(sympy.sympify(peer.get_model_string(peer.model_, 10)))
    return _outcome(
        lambda rows: peer.predict(standard(rows)) * train.y.std() + train.y.mean(),
        *(train, test, size, spent),
    )


def in_parallel(function: Callable[[Any], Any], tasks: Iterable[Any]) -> list[Any]:
    """One task on each core at a time."""
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(function, tasks))


def _call(function: Callable[..., Outcome], arguments: tuple[Any, ...]) -> Outcome:
    return function(*arguments)


def over_seeds(
    run: Callable[..., Outcome], paths: Sequence[Path], seeds: Iterable[int], setting: Any
) -> list[list[Outcome]]:
    """For each file, an outcome for each seed."""
    seeds = list(seeds)
    outcomes = in_parallel(
        partial(_call, run), [(p, seed, setting) for p in paths for seed in seeds]
    )
    return [outcomes[i : i + len(seeds)] for i in range(0, len(outcomes), len(seeds))]


def median(outcomes: Iterable[Outcome], field: str) -> float:
    return float(np.median([getattr(outcome, field) for outcome in outcomes]))


def mean_ratio(ratios: Iterable[float]) -> float:
    """The geometric mean, with no single set counting for more than a factor of 20."""
    return float(np.exp(np.log(np.clip(list(ratios), 0.05, 20)).mean()))


def blow_ups(outcomes: Iterable[Outcome]) -> str:
    ratios = np.array([outcome.test_mse / outcome.mean_mse for outcome in outcomes])
    return (
        f"of {len(ratios)} runs, {(ratios > 2).sum()} are above 2x the error of predicting the mean"
        f" and {(ratios > 10).sum()} above 10x; the worst is {ratios.max():.3g}x"
    )


def paper_errors() -> dict[str, float]:
    """The median test MSE of each set in the CFR paper, arXiv:2001.00624."""
    with Path(__file__).with_name("cfr_paper.csv").open() as file:
        return {row["dataset"]: float(row["test_mse"]) for row in csv.DictReader(file)}


def run_parts(description: str, *parts: Callable[[Path], None]) -> None:
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="holds the data files, at any depth")
    parser.add_argument("parts", nargs="*", default=list(by_name), help=f"of {', '.join(by_name)}")
    arguments = parser.parse_args()
    for name in arguments.parts:
        print(f"== {name}", flush=True)
        by_name[name](arguments.folder)
