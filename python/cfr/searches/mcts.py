"""One run of Monte Carlo tree search."""

from dataclasses import replace

import numpy as np

from cfr import _core
from cfr.model import Result
from cfr.searches import trees
from cfr.searches.job import Job
from cfr.searches.limits import count_of


def default_work(rows: int) -> float:
    return float(np.interp(rows, [30, 1_000, 3_000], [1e9, 2e9, 3e9]))


def run(job: Job) -> Result:
    options = trees.native_options(job) | {"iterations": count_of(job.settings, "iterations")}
    supervision = job.supervision(default_work(len(job.rows.y)), ends=bool(options["iterations"]))
    search = _core.search_by_uct if job.settings.classic else _core.search_by_regrowing
    outcome, playouts = search(trees.native_data(job), options, supervision)
    return replace(job.result(outcome), visited=playouts)
