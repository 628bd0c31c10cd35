"""Time and peak memory. As a script it is the launcher of `run_alone`, so it must stay small."""

import json
import resource
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Collection
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any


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


def in_new_process(function: Callable[..., Any], *arguments: object) -> Any:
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
    started = time.perf_counter()
    done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if done.returncode:
        sys.exit(done.stderr)
    print(json.dumps([done.stdout, seconds, peak_bytes(resource.RUSAGE_CHILDREN) / 2**20]))
