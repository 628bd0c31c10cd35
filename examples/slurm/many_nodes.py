"""Runs a cfr command on workers that dask-jobqueue gets from SLURM."""

import sys

from dask_jobqueue import SLURMCluster

from cfr.cli import main

NODES = 4
# Add your site's queue and account, and as interface the private network's, such as "ib0".
WORKER = {"cores": 32, "processes": 1, "memory": "32GB", "walltime": "04:00:00"}

if __name__ == "__main__":
    with SLURMCluster(**WORKER, scheduler_options={"dashboard": False}) as cluster:
        cluster.scale(jobs=NODES)
        cluster.wait_for_workers(1)  # The others join in as they leave the queue.
        status = main([*sys.argv[1:], "--cluster", cluster.scheduler_address])
    sys.exit(status)
