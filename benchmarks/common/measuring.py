"""Time and peak memory. As a script it is the launcher of `run_alone`, so it must stay small."""

import json
import os
import resource
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

Measures = dict[str, Any]
"""What one case measured, by name."""
Figures = dict[str, Any]
"""What a section of the full run found, in a form that JSON can hold."""

CORES = os.process_cpu_count() or 1


def timed[T](
    action: Callable[[], T], timer: Callable[[], float] = time.perf_counter
) -> tuple[T, float]:
    started = timer()
    return action(), timer() - started


def least_seconds(
    functions: Collection[Callable[[], object]],
    turns: int,
    repeat: int = 1,
    number: int = 1,
    timer: Callable[[], float] = time.perf_counter,
) -> list[float]:
    """For a call of each. They take turns, so that a busy machine slows them alike."""
    seconds = [
        [min(timeit.repeat(each, timer=timer, repeat=repeat, number=number)) for each in functions]
        for _ in range(turns)
    ]
    return [min(own) / number for own in zip(*seconds, strict=True)]


def peak_bytes(who: int = resource.RUSAGE_SELF) -> int:
    return resource.getrusage(who).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def in_parallel[T](function: Callable[..., T], tasks: Iterable[tuple[Any, ...]]) -> list[T]:
    """One call on each core at a time. A task is its arguments."""
    # A forked worker keeps this process's limit on NumPy's threads.
    with ProcessPoolExecutor(CORES, get_context("fork")) as pool:
        calls = [pool.submit(function, *task) for task in tasks]
        return [call.result() for call in calls]


def in_new_process[T](function: Callable[..., T], *arguments: object) -> T:
    """For measuring a rise of the peak. The process holds this script's imports, but no more."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def run_alone(*arguments: str) -> tuple[str, float, float]:
    """The output, seconds and peak megabytes of Python with these arguments.

    A child's peak starts at its parent's, so a small process stands between it and this one.
    """
    launch = [sys.executable, __file__, sys.executable, *arguments]
    return tuple(json.loads(subprocess.check_output(launch)))


if __name__ == "__main__":
    done, seconds = timed(lambda: subprocess.run(sys.argv[1:], capture_output=True, text=True))
    if done.returncode:
        sys.exit(done.stderr)
    print(json.dumps([done.stdout, seconds, peak_bytes(resource.RUSAGE_CHILDREN) / 2**20]))
