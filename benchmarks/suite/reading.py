"""Time and peak memory of reading a large CSV file, beside numpy.loadtxt.

The goals are at most twice loadtxt's time, and at most three times the array in memory. Each
reading runs in a process of its own, since a process's peak memory never falls.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from cfr.data import assign_roles, read_table
from common.measuring import Figures, Measures, in_new_process, peak_bytes, timed

COLUMNS = 12
DIGITS = (6, 17)
# Writing numbers is far slower than reading them, so a file repeats so many rows.
_DISTINCT_ROWS = 10_000


def by_cfr(path: Path) -> object:
    return assign_roles(read_table(path)).dataset


def by_loadtxt(path: Path) -> object:
    return np.loadtxt(path, delimiter=",", skiprows=1)


def _measure(read: Callable[[Path], object], path: Path) -> tuple[float, int]:
    before = peak_bytes()
    _, seconds = timed(lambda: read(path), time.process_time)
    return seconds, peak_bytes() - before


def read_file(rows: int, digits: int, read: Callable[[Path], object], turns: int = 1) -> Measures:
    values = np.random.default_rng(0).normal(scale=100, size=(_DISTINCT_ROWS, COLUMNS))
    header = ",".join(["y", *(f"x{index}" for index in range(COLUMNS - 1))])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        np.savetxt(path, values, fmt=f"%.{digits}g", delimiter=",")
        path.write_text(f"{header}\n" + path.read_text() * (rows // _DISTINCT_ROWS))
        seconds, peak = min(in_new_process(_measure, read, path) for _ in range(turns))
    return {"cpu_seconds": seconds, "over_data": peak / (8 * rows * COLUMNS)}


def reading(_: Path) -> Figures:
    times, memories = [], []
    for digits in DIGITS:
        ours, theirs = (read_file(1_000_000, digits, read, 3) for read in (by_cfr, by_loadtxt))
        times.append(ours["cpu_seconds"] / theirs["cpu_seconds"])
        memories.append(ours["over_data"])
    return {"over_loadtxt": times, "over_data": max(memories)}


SECTIONS = (reading,)
