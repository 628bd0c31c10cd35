"""Runs a cfr command on workers that dask-jobqueue gets from SLURM."""

import sys
import threading

from dask_jobqueue import SLURMCluster

from cfr.cli import main

NODES = 4
# Add your site's queue and account. Dask listens only on the interface: name the private network's.
WORKER = {"cores": 32, "processes": 1, "memory": "32GB", "walltime": "04:00:00", "interface": "ib0"}
SHIFT = 3.5 * 3600  # In seconds: the walltime, less the time that a job may wait in the queue
# Even without a dashboard Dask serves HTTP, by default on all interfaces.
HTTP = "127.0.0.1:0"


def relieve(cluster: SLURMCluster, done: threading.Event) -> None:
    """Two sets of jobs take turns. Scaling submits whichever isn't queued or running."""
    while not done.wait(SHIFT):
        cluster.scale(jobs=2 * NODES)


if __name__ == "__main__":
    with SLURMCluster(
        **WORKER,
        scheduler_options={"dashboard": False, "dashboard_address": HTTP},
        worker_extra_args=["--no-dashboard", "--dashboard-address", HTTP],
    ) as cluster:
        cluster.scale(jobs=NODES)
        cluster.wait_for_workers(1)  # The others join in as they leave the queue.
        done = threading.Event()
        threading.Thread(target=relieve, args=(cluster, done)).start()
        try:
            status = main([*sys.argv[1:], "--cluster", cluster.scheduler_address])
        finally:
            done.set()
    sys.exit(status)
