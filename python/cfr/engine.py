"""The way into every search."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from cfr import _core
from cfr.base.signals import sigterm_as_ctrl_c
from cfr.data import as_dataset
from cfr.data.frames import in_row_order
from cfr.errors import InputError
from cfr.model import Result, TeamResult
from cfr.options.repeats import asked_for
from cfr.searches import teams
from cfr.searches.assessment import assessed
from cfr.searches.checkpoint import Checkpoint
from cfr.searches.fingerprint import Fingerprint
from cfr.searches.job import Job, Notify, Observer, Solver
from cfr.searches.methods import METHODS
from cfr.searches.starts import with_incumbent_kept

_SMALLEST_TARGET, _LARGEST_TARGET = 1e-130, 1e150


class Engine(Solver):
    """A search method and its options, which are checked at once. It keeps no state between fits.

    Every method takes `seed`, `threads`, `time_limit` and `objective`, and `runs`, `rounds`,
    `folds` and `cluster`. The manual lists the rest.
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
        data = as_dataset(X, y, names=names, weights=weights, dy=dy)
        return self.run(Job(data, self.settings, progress, started))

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
        X, target = in_row_order(X=X, target=target)
        problem = teams.TeamProblem.checked(job, size, mixing, target, error)
        return self._with_checkpoint(job, partial(teams.run, problem), **vars(problem))

    def run(self, job: Job, notify: Notify | None = None) -> Result:
        default = METHODS[self.method].default_objective(job.settings)
        job = job.with_settings(job.settings, default_objective=default)
        largest = max(job.rows.y.max(), -job.rows.y.min())
        if 0 < largest < _SMALLEST_TARGET:
            raise InputError("the errors' squares would round to 0: rescale the target")
        if largest > _LARGEST_TARGET and job.finds_noise:
            raise InputError("the errors' squares would overflow: rescale the target")
        return self._with_checkpoint(job, partial(self._search, notify=notify))

    def _search(self, job: Job, notify: Notify | None) -> Result:
        notices = job.notices()
        if notify:
            notify(notices)
        if asked_for(self.settings):
            from cfr import repeats  # Its thread pool is slow to import.

            result = repeats.run(job, partial(Engine, self.method))
        else:
            result = METHODS[self.method].run(job)
        result = with_incumbent_kept(result, job)
        cluster = self.settings.cluster
        if job.checkpoint:
            job.checkpoint.model = result.model
        return replace(
            assessed(result, job),
            method=self.method,
            stages=tuple(replace(stage, method=self.method) for stage in result.stages),
            seconds=job.seconds,
            options=self.settings.as_dict() | {"cluster": cluster and cluster.address},
            notices=tuple(dict.fromkeys(notices + result.notices)),
        )

    def _with_checkpoint[AnyRun: (Result, TeamResult)](
        self, job: Job, search: Callable[[Job], AnyRun], **more: Any
    ) -> AnyRun:
        """`more` is whatever defines the problem beside the job."""
        if not job.settings.checkpoint:
            return search(job)
        if loss := job.native_loss():
            # A function has no content to compare, but what it says of some predictions will do.
            with np.errstate(over="ignore"):
                more["loss"] = loss(job.rows.y[::-1].copy()).astype(np.float32)
        fingerprint = Fingerprint.of(self.method, job.data, job.settings, **more)
        checkpoint = Checkpoint(job.settings, fingerprint, job.breadth)

        def go_on() -> AnyRun:
            spent = 0.0 if checkpoint.saved.finished else checkpoint.saved.seconds
            incumbent = checkpoint.incumbent() or job.incumbent
            return search(
                replace(
                    job, checkpoint=checkpoint, started=job.started - spent, incumbent=incumbent
                )
            )

        finished = False
        with sigterm_as_ctrl_c():
            try:
                try:
                    result = go_on()
                except _core.BadState:
                    checkpoint.start_again("fails its checks")
                    result = go_on()
                finished = result.stop_reason != "interrupted"
                return result
            finally:
                checkpoint.save(finished)

    def __repr__(self) -> str:
        given = "".join(f", {name}={value!r}" for name, value in self.settings.given.items())
        return f"Engine({self.method!r}{given})"
