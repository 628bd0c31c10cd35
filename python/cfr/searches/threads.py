"""The number of threads for work that has no option of its own, such as predicting."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from cfr import _core


def usable_threads(asked: int | None) -> int:
    """Threads far beyond the cores gain nothing, and OpenMP ends a process that can't make them."""
    return min(asked, max(16, 2 * (os.cpu_count() or 1))) if asked else _core.default_threads()


@contextmanager
def default_threads(count: int | None) -> Iterator[None]:
    """For calls from this thread. None leaves the default as it is."""
    before = _core.default_threads()
    _core.set_default_threads(usable_threads(count))
    try:
        yield
    finally:
        _core.set_default_threads(before)
