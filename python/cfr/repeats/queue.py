"""Tasks that wait. A time limit may leave millions undone, so each is made only at its turn."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from string import digits

from cfr.repeats.tasks import Task


def kind_of(key: str) -> str:
    return key.rstrip(digits)


@dataclass(frozen=True)
class Batch:
    """Tasks whose keys are their kind and their number, such as run1."""

    kind: str
    numbers: range
    make: Callable[[str, int], Task]
    """From the key and the number."""

    def key(self, number: int) -> str:
        return f"{self.kind}{number}"

    def task(self, number: int) -> Task:
        return self.make(self.key(number), number)

    def among(self, keys: Iterable[str]) -> list[int]:
        """The numbers, in order, of those keys that are this batch's."""
        numbers = (int(key.removeprefix(self.kind)) for key in keys if key.startswith(self.kind))
        return sorted(number for number in numbers if number in self.numbers)


class Queue:
    """The tasks of some batches that have no answer yet."""

    def __init__(self, batches: Sequence[Batch], answered: Collection[str]) -> None:
        self.length = sum(len(each.numbers) - len(each.among(answered)) for each in batches)
        self.returned: list[Task] = []
        self.fresh = (
            each.task(number)
            for each in batches
            for number in each.numbers
            if each.key(number) not in answered
        )

    def __len__(self) -> int:
        return self.length

    def take(self) -> Task:
        self.length -= 1
        return self.returned.pop() if self.returned else next(self.fresh)

    def put_back(self, task: Task) -> None:
        self.length += 1
        self.returned.append(task)
