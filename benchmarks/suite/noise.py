"""Simulated noise of each family: whether it is told apart, and whether the intervals hold."""

from pathlib import Path

import numpy as np

import cfr
from common.measuring import Figures, Measures, in_parallel
from common.protocol import SEED, column

ROWS = 100
RUNS = 100
EFFORT = 0.1
# Each spans at least 30 times its least value, from 1 to 10.
LAWS = (lambda x: 2 * x**1.7, lambda x: 3 * np.exp(0.4 * x), lambda x: x**2 + 1)
SIZES = {
    "constant": np.ones_like,
    "root": lambda f: 0.3 * np.sqrt(f),
    "relative": lambda f: 0.06 * f,
}


def simulate(family: str, seed: int) -> Measures:
    rng = np.random.default_rng([seed, len(family)])
    x = rng.uniform(1, 10, (2, ROWS))
    curve = LAWS[seed % len(LAWS)](x)
    y = curve + SIZES[family](curve) * rng.normal(size=x.shape)
    result = cfr.Engine("auto", threads=1, effort=EFFORT, seed=seed).fit(x[0], y[0])
    low, high = result.model.prediction_interval(x[1])
    return {
        "told": result.noise.family == family,
        "covered": np.mean((low <= y[1]) & (y[1] <= high)),
        "outliers": bool(result.outliers),
    }


def is_constant(inputs: int, rows: int, seed: int) -> bool:
    rng = np.random.default_rng([seed, inputs, rows])
    X, y = rng.uniform(1, 10, (rows, inputs)), rng.normal(5, 1, rows)
    return cfr.Engine("auto", threads=1, effort=EFFORT, seed=seed).fit(X, y).model.size == 1


def simulated_noise(_: Path) -> Figures:
    seeds, families = range(SEED, SEED + RUNS), {}
    for family in SIZES:
        runs = in_parallel(simulate, [(family, seed) for seed in seeds])
        families[family] = {name: column(runs, name).mean() for name in runs[0]}
    shapes = [(inputs, rows) for inputs in (1, 3, 10) for rows in (20, 100)]
    pure = in_parallel(is_constant, [(*shape, seed) for shape in shapes for seed in seeds[:20]])
    return {"runs": RUNS, "families": families, "pure_runs": len(pure), "constant": sum(pure)}


SECTIONS = (simulated_noise,)
