"""Eight runs on one worker and on two, of a thread each, and on as many local threads."""

import os
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from distributed import Client, LocalCluster

import cfr
from cfr.data import Dataset

RUNS, ROWS, REPEATS = 8, 2_000, 3


def count_arrivals(dask_worker):
    """On a worker: counts each table that is unpickled there, wherever it came from."""
    dask_worker.arrivals = 0

    def arrive(data, state):
        dask_worker.arrivals += 1
        vars(data).update(state)

    Dataset.__setstate__ = arrive


def timed(X, y, **options):
    """The shortest wall time of a whole fit, connecting and sending included, and its front."""
    seconds = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        result = cfr.Engine("gp", runs=RUNS, effort=0.25, **options).fit(X, y)
        seconds.append(time.perf_counter() - began)
    return min(seconds), result.front


def on_workers(X, y, workers):
    cluster = LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        client.run(count_arrivals)
        seconds, front = timed(X, y, cluster=cluster.scheduler_address)
        arrivals = client.run(lambda dask_worker: dask_worker.arrivals)
    return seconds, front, sum(arrivals.values()) / REPEATS


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 5, (ROWS, 4))
    y = X[:, 0] * np.sin(X[:, 1] * X[:, 2]) / (1 + X[:, 3]) + rng.normal(0, 0.05, ROWS)
    rows = {
        "1 worker": on_workers(X, y, 1),
        "2 workers": on_workers(X, y, 2),
        "1 local thread": (*timed(X, y, threads=1), 0),
        "2 local threads": (*timed(X, y, threads=2), 0),
    }
    base, expected, _ = rows["1 worker"]
    print("| Where | Seconds | Speed-up | Times that the data is sent | Same front |")
    print("| --- | --- | --- | --- | --- |")
    for where, (seconds, front, sent) in rows.items():
        same = "yes" if front == expected else "NO"
        print(f"| {where} | {seconds:.2f} | {base / seconds:.2f} | {sent:g} | {same} |")
