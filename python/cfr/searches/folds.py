"""Dividing the rows for cross-validation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cfr.data.checks import MIN_ROWS
from cfr.searches.job import Job

Rows = NDArray[np.intp]

_NO_ROW = np.iinfo(np.intp).max


@dataclass(frozen=True)
class Parts:
    """Sets of rows in one table, since there may be one for each of millions of rows."""

    table: Rows
    """A line for each, in rising order. A smaller set's ends in `_NO_ROW`."""

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, index: int) -> Rows:
        line: Rows = self.table[index]
        return line.compress(line != _NO_ROW)


def held_out(job: Job) -> Parts:
    """The rows that each fold leaves out, in the order of their first. None has weight 0."""
    settings, data = job.settings, job.data
    name = "leave_one_out" if settings.given.get("leave_one_out") else "folds"
    if not getattr(settings, name):
        return Parts(np.empty((0, 1), np.intp))
    rows = np.arange(len(data.y)) if data.weights is None else np.flatnonzero(data.weights)
    count = settings.folds or len(rows)
    if len(rows) <= MIN_ROWS:
        settings.refuse(f"{{{name}}} needs more than {MIN_ROWS} rows")
    if count > len(rows):
        settings.refuse(f"{{folds}} is above the {len(rows):,} rows; lower it")
    size, larger = divmod(len(rows), count)
    if len(rows) - size - bool(larger) < MIN_ROWS:
        settings.refuse(f"{{folds}} leaves fewer than {MIN_ROWS} rows to fit; raise it")
    if count == len(rows):
        return Parts(rows[:, None])
    table = np.full((count, size + 1), _NO_ROW)
    is_filled = np.ones(table.shape, dtype=bool)
    is_filled[larger:, -1] = False
    table[is_filled] = np.random.default_rng(settings.seed).permutation(rows)
    table.sort()
    return Parts(table[table[:, 0].argsort()])
