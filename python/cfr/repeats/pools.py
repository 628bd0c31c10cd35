"""Places where tasks run."""

from typing import Protocol

from cfr.errors import InputError
from cfr.model import Progress
from cfr.repeats.tasks import Answer, Task, Workload


class TaskLost(Exception):
    """A task's machine is gone. Another can do it."""


class TaskDeclined(Exception):
    """A task's machine takes no work for now, and hasn't begun it."""


class PoolLost(InputError):
    """No more tasks can be done."""


class Pool(Protocol):
    def machines(self) -> dict[str, int]:
        """The threads of each that takes tasks, as of now."""

    def perform(self, task: Task, machine: str) -> Answer:
        """Waits for the answer. Several threads call it at once."""

    def progress(self) -> dict[str, Progress]:
        """The latest of the running tasks, by key."""

    def stop(self) -> None:
        """Asks all tasks for their best so far."""


class Cores:
    """This process. A search releases the interpreter lock, so threads will do."""

    def __init__(self, workload: Workload, threads: int) -> None:
        self.workload, self.threads = workload, threads
        self.latest: dict[str, Progress] = {}
        self.stopped = False

    def machines(self) -> dict[str, int]:
        return {"here": self.threads}

    def perform(self, task: Task, machine: str) -> Answer:
        def observe(at: Progress) -> bool:
            self.latest[task.key] = at
            return not self.stopped

        try:
            return task.perform(self.workload, observe)
        finally:
            self.latest.pop(task.key, None)

    def progress(self) -> dict[str, Progress]:
        return self.latest.copy()

    def stop(self) -> None:
        self.stopped = True
