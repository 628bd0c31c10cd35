"""Whether default runs on real tables can be trusted: beside the usual regressors, by the errors
that they state, and on few rows."""

from itertools import chain, product
from pathlib import Path

import numpy as np

import cfr
from common.measuring import Figures, Measures, in_parallel
from common.protocol import (
    SEED,
    Rows,
    blow_ups,
    column,
    errors_of,
    load,
    mean_ratio,
    median,
    over_seeds,
    run_cfr,
    split,
    split_rows,
)
from suite.black_box import tables
from suite.measured import MeasuredSet, measured_sets

_FEW_ROWS = 150
_LEVEL = 0.9


def small_tables(folder: Path) -> dict[str, Path]:
    return {
        name: path for name, path in tables(folder, "real").items() if len(load(path).y) < _FEW_ROWS
    }


def run_regressors(path: Path, seed: int, _: object = None) -> Measures:
    """The test MSE of each, with scikit-learn's defaults."""
    from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
    from sklearn.linear_model import RidgeCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from threadpoolctl import threadpool_limits

    train, test = split(path, seed)
    rows = len(train.y)
    regressors = {
        "ridge": make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 3, 13))),
        # Each tree of a long table gets a part of it, which saves time and costs no accuracy.
        "forest": RandomForestRegressor(max_samples=min(rows, 3_000), random_state=seed),
        "boosting": HistGradientBoostingRegressor(
            min_samples_leaf=min(20, rows // 10), random_state=seed
        ),
    }
    with threadpool_limits(1):
        return {
            name: errors_of(regressor.fit(*train).predict, train, test)["test_mse"]
            for name, regressor in regressors.items()
        }


def run_with_errors(path: Path, seed: int, options: dict[str, object]) -> Measures:
    train, test = split(path, seed)
    result = cfr.Engine("auto", threads=1, seed=seed, **options).fit(*train)
    found = errors_of(result.model.predict, train, test)
    low, high = result.model.prediction_interval(test.X, _LEVEL)
    return found | {
        "over_stated": found["test_mse"] / max(result.expected_rmse**2, 1e-12 * train.y.var()),
        "covered": np.mean((low <= test.y) & (test.y <= high)),
        "size": result.model.size,
    }


def beside_regressors(folder: Path) -> Figures:
    """The best regressor for a table is the one with the lowest median over the splits."""
    paths, seeds = list(tables(folder, "real").values()), range(SEED, SEED + 5)
    ours = over_seeds(run_with_errors, paths, seeds, {})
    theirs = over_seeds(run_regressors, paths, seeds, None)
    ratios = [
        median(our, "test_mse") / min(median(their, name) for name in their[0])
        for our, their in zip(ours, theirs, strict=True)
    ]
    return {
        "tables": len(paths),
        "median_error": np.median(ratios),
        "error": mean_ratio(ratios),
        "ahead": sum(ratio <= 1 for ratio in ratios),
        "over_stated": np.median([np.sqrt(column(runs, "over_stated").mean()) for runs in ours]),
        "covered": column(chain(*ours), "covered").mean(),
    }


def run_line(path: Path, seed: int, _: object = None) -> Measures:
    train, test = split(path, seed)
    centre, scale = train.X.mean(axis=0), train.X.std(axis=0) + 1e-300
    slopes = np.linalg.lstsq((train.X - centre) / scale, train.y - train.y.mean(), rcond=1e-10)[0]
    return errors_of(lambda X: (X - centre) / scale @ slopes + train.y.mean(), train, test)


def fraction_on_few_rows(folder: Path) -> Figures:
    named, seeds = small_tables(folder), range(SEED, SEED + 30)
    ours, lines = (over_seeds(run, list(named.values()), seeds, {}) for run in (run_cfr, run_line))
    ratios = {
        name: median(our, "test_mse") / median(line, "test_mse")
        for name, our, line in zip(named, ours, lines, strict=True)
    }
    print(ratios)
    return {
        "tables": len(named),
        "worst": max(ratios.values()),
        "error": mean_ratio(ratios.values()),
    }


def held_out(source: Path | MeasuredSet, seed: int, options: dict[str, object]) -> Measures:
    """The search gets a measured set's known outliers, but isn't tested on them."""
    rows, outliers = (load(source), ()) if isinstance(source, Path) else source.read()
    numbered = Rows(np.arange(len(rows.y)), rows.y)
    train, test = (part.X for part in split_rows(numbered, seed))
    test = np.setdiff1d(test, outliers)
    model = cfr.Engine("auto", threads=1, seed=seed, **options).fit(*rows.take(train)).model
    return errors_of(model.predict, rows.take(train), rows.take(test)) | {"tested": len(test)}


def robustness(folder: Path) -> Figures:
    sources = [*small_tables(folder).values(), *measured_sets(folder)]
    seeds = range(SEED, SEED + round(600 / len(sources)))
    runs = in_parallel(held_out, [(*pair, {}) for pair in product(sources, seeds)])
    return {"sets": len(sources)} | blow_ups([run for run in runs if run["tested"]])


SECTIONS = (beside_regressors, fraction_on_few_rows, robustness)
