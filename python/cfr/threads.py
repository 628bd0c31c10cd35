"""The number of threads for work that has no option of its own, such as predicting."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

from cfr import _core


@contextmanager
def default_threads(count: int | None) -> Iterator[None]:
    """For calls from this thread. None leaves the default as it is."""
    if count is None or not _core.HAS_OPENMP:
        yield
        return
    # Through the core's own file, since a process may hold several OpenMP libraries.
    set_default = ctypes.CDLL(_core.__file__).omp_set_num_threads
    before = _core.default_threads()
    set_default(count)
    try:
        yield
    finally:
        set_default(before)
