"""Showing a search's course on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from cfr.cli import streams
from cfr.model import Progress
from cfr.searches.job import Observer

if TYPE_CHECKING:
    import rich.progress

# A shorter search is over before anyone could read a bar, so it needn't pay for importing rich.
_BAR_DELAY = 0.2
_FIRST_LINE_DELAY = 1.0


@contextmanager
def watching() -> Iterator[Observer]:
    with ExitStack() as cleanup:
        yield _Bar(cleanup) if sys.stderr.isatty() else _Lines()


def _status(at: Progress) -> str:
    return f"step {at.step:,}, loss {at.loss:.6g}, size {at.size}"


class _Lines:
    """A line whenever the time has doubled, so that even a day's log stays short."""

    def __init__(self) -> None:
        self.started = time.monotonic()
        self.due = _FIRST_LINE_DELAY

    def __call__(self, at: Progress) -> None:
        seconds = time.monotonic() - self.started
        if seconds >= self.due:
            self.due = 2 * seconds
            streams.tell(f"Searching: {at.done:.0%} after {seconds:.0f} s, {_status(at)}")


class _Bar:
    def __init__(self, cleanup: ExitStack) -> None:
        self.started = time.monotonic()
        self.cleanup = cleanup

    def __call__(self, at: Progress) -> None:
        seconds = time.monotonic() - self.started
        if seconds >= _BAR_DELAY:
            text = f"{seconds:.1f} s, {_status(at)}"
            self.bar.update(self.bar.task_ids[0], completed=at.done, description=text, refresh=True)

    @cached_property
    def bar(self) -> rich.progress.Progress:
        from rich import console, progress

        bar = progress.Progress(
            "Searching",
            progress.BarColumn(bar_width=20),
            progress.TaskProgressColumn(),
            "{task.description}",
            console=console.Console(stderr=True),
            auto_refresh=False,
            transient=True,
        )
        bar.add_task("", total=1)
        return self.cleanup.enter_context(bar)
