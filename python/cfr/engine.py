"""The way into every search."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from cfr.data import Dataset, as_dataset
from cfr.errors import InputError
from cfr.result import Result, TeamResult
from cfr.searches import METHODS, teams
from cfr.searches.job import Job, Observer


class Engine:
    """A search method and its options, which are checked at once. It keeps no state between fits.

    Every method takes `seed`, `threads`, `time_limit` and `objective`. The manual lists the rest.
    """

    def __init__(self, method: str = "cfr", **options: Any) -> None:
        if not isinstance(method, str) or method not in METHODS:
            raise InputError(f"unknown method {method!r}: use one of {', '.join(METHODS)}")
        self.method = method
        self.settings = METHODS[method].complete(options)

    def fit(
        self,
        X: Any,
        y: Any,
        weights: Any = None,
        dy: Any = None,
        names: Sequence[str] | None = None,
        progress: Observer | None = None,
    ) -> Result:
        """Find a formula for y from the columns of X, using all rows.

        `progress` is called with a `Progress` about twenty times a second. If it returns False, or
        on Ctrl-C, the fit returns its best so far with the stop reason "interrupted".
        """
        started = time.perf_counter()
        return self._run(
            Job(as_dataset(X, y, weights, dy, names), self.settings, progress, started)
        )

    def fit_dataset(self, data: Dataset, progress: Observer | None = None) -> Result:
        """`fit`, for data that `cfr.data` has read and checked."""
        return self._run(Job(data, self.settings, progress))

    def fit_team(
        self,
        X: Any,
        size: int,
        mixing: Any = None,
        target: Any = None,
        error: Callable[[Any], Any] | None = None,
        names: Sequence[str] | None = None,
        progress: Observer | None = None,
    ) -> TeamResult:
        """Find `size` formulas f of the columns of X that are scored together.

        With `target`, it is to equal `mixing @ f(x)` on each row. `mixing` is one matrix or one
        for each row, and by default the identity. Otherwise `error` gets the rows by members array
        of outputs, and returns each row's error.
        """
        if self.method != "gp":
            raise InputError(f'teams need Engine(method="gp"), not {self.method!r}')
        started = time.perf_counter()
        job = Job(teams.inputs_only(X, names), self.settings, progress, started)
        return teams.run(job, size, mixing, target, error)

    def _run(self, job: Job) -> Result:
        notices = job.notices()
        result = METHODS[self.method].run(job)
        return replace(
            result,
            seconds=job.seconds,
            options=self.settings.as_dict(),
            notices=notices + result.notices,
        )

    def __repr__(self) -> str:
        given = "".join(f", {name}={value!r}" for name, value in self.settings.given.items())
        return f"Engine({self.method!r}{given})"
