"""Time and peak memory of reading a large CSV file, beside numpy.loadtxt.

    python benchmarks/reading.py [--rows 1000000] [--columns 12] [--repeats 3]

The goals are at most twice loadtxt's time, and at most three times the array in memory. Each
reading runs in a process of its own, since a process's peak memory never falls.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from cfr.data import assign_roles, read_table
from measuring import in_new_process, peak_bytes


def read_with_cfr(path: Path) -> object:
    return assign_roles(read_table(path)).dataset


def read_with_loadtxt(path: Path) -> object:
    return np.loadtxt(path, delimiter=",", skiprows=1)


def write_table(path: Path, rows: int, columns: int, digits: int) -> None:
    values = np.random.default_rng(0).normal(scale=100, size=(rows, columns))
    header = ",".join(["y", *(f"x{index}" for index in range(columns - 1))])
    np.savetxt(path, values, fmt=f"%.{digits}g", delimiter=",", header=header, comments="")


def measure(read: Callable[[Path], object], path: Path) -> tuple[float, int]:
    """CPU seconds, and the bytes by which reading raised the peak."""
    before, start = peak_bytes(), time.process_time()
    read(path)
    return time.process_time() - start, peak_bytes() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--columns", type=int, default=12)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    array_bytes = 8 * options.rows * options.columns

    print("digits   cfr s  loadtxt s  time ratio  cfr peak/array  loadtxt peak/array")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for digits in (6, 17):
            write_table(path, options.rows, options.columns, digits)
            (seconds, peak), (base_seconds, base_peak) = (
                min(in_new_process(measure, read, path) for _ in range(options.repeats))
                for read in (read_with_cfr, read_with_loadtxt)
            )
            print(
                f"{digits:6} {seconds:7.2f} {base_seconds:10.2f} {seconds / base_seconds:11.2f} "
                f"{peak / array_bytes:15.2f} {base_peak / array_bytes:19.2f}"
            )


if __name__ == "__main__":
    main()
