"""The fits that a fit with runs or folds is made of. They are the same here and on a worker."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from cfr.data import Dataset
from cfr.data.scores import objective_value
from cfr.data.splits import Indices, hold_out
from cfr.model import Model, Result
from cfr.searches.job import Job, Observer, Solver


@dataclass(frozen=True)
class FoldErrors:
    train_mse: float
    test_mse: float
    stop_reason: str


Answer = Result | FoldErrors


@dataclass(frozen=True)
class Workload:
    """What all tasks of a fit share."""

    engine: Callable[..., Solver]
    options: dict[str, Any]
    data: Dataset


@dataclass(frozen=True, eq=False)
class Task:
    key: str
    options: dict[str, Any] = field(default_factory=dict)
    """On top of the workload's."""
    held_out: Indices | None = None
    incumbent: Model | None = None

    def changed(self, **options: Any) -> Task:
        return replace(self, options=self.options | options)

    def perform(self, workload: Workload, observer: Observer) -> Answer:
        engine, data = workload.engine(**workload.options | self.options), workload.data
        if self.held_out is None:
            result = engine.run(Job(data, engine.settings, observer, incumbent=self.incumbent))
            # The options may hold a user's function, and the caller knows them anyway.
            return replace(result, options={}, notices=self._without_own_file(result.notices))
        train, test = hold_out(data, self.held_out)
        result = engine.fit_dataset(train, observer)
        train_mse, test_mse = (
            objective_value("mse", result.model.predict(part.X), part) for part in (train, test)
        )
        return FoldErrors(train_mse, test_mse, result.stop_reason)

    def _without_own_file(self, notices: tuple[str, ...]) -> tuple[str, ...]:
        file = self.options.get("checkpoint")
        return tuple(notice for notice in notices if not (file and file in notice))
