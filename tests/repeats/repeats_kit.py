"""Data and short searches for the tests of runs, rounds and folds."""

import numpy as np

import cfr

METHODS = ["auto", "cfr", "gp", "grammar", "mcts"]


def table(rows, noise=0.1):
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 5, (rows, 3))
    return X, 4 * X[:, 0] / (1 + X[:, 1]) + np.sin(2 * X[:, 2]) + noise * rng.normal(size=rows)


X, Y = table(60)


def fit(method="cfr", X=X, y=Y, weights=None, progress=None, **options):
    engine = cfr.Engine(method, **{"effort": 0.02} | options)
    return engine.fit(X, y, weights, progress=progress)


def essence(result):
    """All that must not depend on where and how the jobs ran."""
    front = [(entry.model, entry.loss, entry.score) for entry in result.front]
    runs = [(essence(run), run.round, run.options["seed"]) for run in result.runs]
    return front, runs, result.folds, result.evaluations, result.stop_reason
