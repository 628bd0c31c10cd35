"""One run of genetic programming."""

from dataclasses import replace

import numpy as np

from cfr import _core
from cfr.model import Generation, Result
from cfr.searches import templates, trees
from cfr.searches.job import Job

_PATIENCE = 400


def default_work(rows: int) -> float:
    return float(np.interp(rows, [30, 250, 1_000, 3_000], [0.4e9, 1e9, 2e9, 4e9]))


def run(job: Job) -> Result:
    work = default_work(len(job.rows.y))
    if job.settings.template:
        return templates.run(job, trees.native_options(job), 2 * work, "generations")
    supervision = job.supervision(work, _PATIENCE, "generations")
    search = _core.search_gp_classically if job.settings.classic else _core.search_gp
    outcome, records = search(trees.native_data(job), trees.native_options(job), supervision)
    generations = tuple(Generation(*record) for record in records)
    return replace(job.result(outcome), generations=generations)
