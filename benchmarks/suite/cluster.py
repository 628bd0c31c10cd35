"""Eight runs on Dask workers of a thread each."""

from pathlib import Path

import numpy as np

import cfr
from common.measuring import Figures, Measures, timed

RUNS, ROWS = 8, 2_000


def on_workers(workers: int, effort: float, turns: int) -> Measures:
    """The least wall time of a whole fit, connecting and sending included."""
    from distributed import LocalCluster

    rng = np.random.default_rng(0)
    X = rng.uniform(1, 5, (ROWS, 4))
    y = X[:, 0] * np.sin(X[:, 1] * X[:, 2]) / (1 + X[:, 3]) + rng.normal(0, 0.05, ROWS)
    options = {"method": "gp", "runs": RUNS, "effort": effort}
    with LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as local:
        engine = cfr.Engine(cluster=local.scheduler_address, **options)
        runs = [timed(lambda: engine.fit(X, y).front) for _ in range(turns)]
    expected = cfr.Engine(**options).fit(X, y).front
    return {
        "seconds": min(seconds for _, seconds in runs),
        "same_front": all(front == expected for front, _ in runs),
    }


def cluster(_: Path) -> Figures:
    one, two = (on_workers(workers, effort=0.25, turns=3) for workers in (1, 2))
    return {
        "speed_up": one["seconds"] / two["seconds"],
        "same_front": one["same_front"] and two["same_front"],
    }


SECTIONS = (cluster,)
