"""Dividing the rows for cross-validation."""

import numpy as np
from numpy.typing import NDArray

from cfr.data.checks import MIN_ROWS
from cfr.searches.job import Job

Rows = NDArray[np.intp]


def held_out(job: Job) -> list[Rows]:
    """The rows that each fold leaves out, in the order of their first. None has weight 0."""
    settings, data = job.settings, job.data
    name = "leave_one_out" if settings.given.get("leave_one_out") else "folds"
    if not getattr(settings, name):
        return []
    rows = np.arange(len(data.y)) if data.weights is None else np.flatnonzero(data.weights)
    count = settings.folds or len(rows)
    if len(rows) <= MIN_ROWS:
        settings.refuse(f"{{{name}}} needs more than {MIN_ROWS} rows")
    if count > len(rows):
        settings.refuse(f"{{folds}} is above the {len(rows):,} rows; lower it")
    parts = np.array_split(np.random.default_rng(settings.seed).permutation(rows), count)
    if len(rows) - len(parts[0]) < MIN_ROWS:
        settings.refuse(f"{{folds}} leaves fewer than {MIN_ROWS} rows to fit; raise it")
    return sorted(map(np.sort, parts), key=lambda part: int(part[0]))
