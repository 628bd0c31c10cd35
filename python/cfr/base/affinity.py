"""Freeing a thread that GNU OpenMP has pinned to one core."""

import ctypes
import os
import re
from pathlib import Path

_BINDING = ("OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY")


def unpin() -> None:
    """Give this thread, and so the threads that it starts, the cores of all OpenMP places.

    If binding is asked for, each copy of libgomp pins the thread that loads it to its first place.
    Packages such as scikit-learn bring their own copy. Any other affinity is the user's, and stays.
    """
    if not (any(map(os.environ.get, _BINDING)) and hasattr(os, "sched_setaffinity")):
        return
    mapped = os.fsdecode(Path("/proc/self/maps").read_bytes())
    copies = [_places(path) for path in set(re.findall(r"/.*libgomp[^/\s]*$", mapped, re.M))]
    own = os.sched_getaffinity(0)
    if cores := [place for places in copies if places[:1] == [own] for place in places]:
        os.sched_setaffinity(0, set().union(*cores))


def _places(path: str) -> list[set[int]]:
    """Those of a loaded libgomp. They lie within the cores that the process had before it."""
    library, places = ctypes.CDLL(path), []
    # Before OpenMP 4.5 there was no way to ask.
    for place in range(getattr(library, "omp_get_num_places", int)()):
        cores = (ctypes.c_int * library.omp_get_place_num_procs(place))()
        library.omp_get_place_proc_ids(place, cores)
        places.append(set(cores))
    return places
