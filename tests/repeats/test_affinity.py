"""The cores on which threads may run, when OpenMP is asked to bind them."""

import json
import os
import subprocess
import sys

import pytest

CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
pytestmark = pytest.mark.skipif(len(CORES) < 2, reason="needs Linux and two cores")

BINDINGS = [
    {"OMP_PROC_BIND": "true"},
    {"OMP_PLACES": "threads"},
    {"GOMP_CPU_AFFINITY": " ".join(map(str, CORES))},
]
# The loss is called on the search's own threads. They may use the cores that it records.
PROGRAM = """
import ctypes, json, os
import numpy as np
{before}
environment = dict(os.environ)
import cfr._core
found = dict(imported=sorted(os.sched_getaffinity(0)), threads=cfr._core.default_threads())
assert environment == os.environ
{after}
for runs in (1, 2):
    cores = set()
    def loss(y, prediction):
        cores.add(tuple(sorted(os.sched_getaffinity(0))))
        return (y - prediction) ** 2
    x = np.arange(9.0)
    cfr.Engine(loss=loss, generations=2, runs=runs, threads=2).fit(x, np.sin(x))
    found[runs] = sorted(cores)
print(json.dumps(found))
"""
OWN_COPY = "import sklearn.utils._openmp_helpers"


def affinities(binding, before="", after=""):
    environment = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    command = [sys.executable, "-c", PROGRAM.format(before=before, after=after)]
    return json.loads(subprocess.check_output(command, env=environment | binding))


def everywhere(cores):
    return {"imported": cores, "threads": len(cores), "1": [cores], "2": [cores]}


@pytest.mark.parametrize("binding", BINDINGS, ids=lambda binding: next(iter(binding)))
def test_no_thread_is_pinned(binding):
    assert affinities(binding) == everywhere(CORES)


@pytest.mark.parametrize("when", ["before", "after"])
def test_another_packages_openmp_pins_no_thread(when):
    pinned = f"{OWN_COPY}; assert len(os.sched_getaffinity(0)) == 1"
    assert affinities(BINDINGS[0], **{when: pinned}) == everywhere(CORES)


def test_the_users_own_affinity_stays():
    chosen = f"{OWN_COPY}; os.sched_setaffinity(0, {CORES[-1:]})"
    assert affinities(BINDINGS[0], before=chosen) == everywhere(CORES[-1:])


def test_our_own_openmp_loaded_earlier_pins_no_thread():
    assert affinities(BINDINGS[0], before='ctypes.CDLL("libgomp.so.1")') == everywhere(CORES)
