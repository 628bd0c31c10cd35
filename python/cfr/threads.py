"""The number of threads for work that has no option of its own, such as predicting."""

from collections.abc import Iterator
from contextlib import contextmanager

from cfr import _core


@contextmanager
def default_threads(count: int | None) -> Iterator[None]:
    """For calls from this thread. None leaves the default as it is."""
    before = _core.default_threads()
    _core.set_default_threads(count or before)
    try:
        yield
    finally:
        _core.set_default_threads(before)
