"""What every search needs around its call into the core."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cfr import _core
from cfr.base.affinity import unpin
from cfr.base.typing import Floats
from cfr.base.wording import counted
from cfr.data import Dataset
from cfr.data.checks import MIN_ROWS
from cfr.data.scaling import centres_and_scales
from cfr.data.scores import finds_noise, native_columns, objective_value
from cfr.errors import InputError
from cfr.model import Fraction, FrontEntry, Model, Noise, Poles, Progress, Result
from cfr.model.uncertainty import even_sample, evenly_sampled, typical_size
from cfr.options import Settings
from cfr.searches import limits
from cfr.searches.checkpoint import Checkpoint
from cfr.searches.threads import usable_threads

Observer = Callable[[Progress], bool | None]
Notify = Callable[[Sequence[str]], None]
"""Gets those of a result's notices that are known before the search starts."""


class Solver(ABC):
    """An Engine, or a formula's Fitter."""

    settings: Settings

    def fit_dataset(
        self, data: Dataset, progress: Observer | None = None, notify: Notify | None = None
    ) -> Result:
        """A fit to data that `cfr.data` has read and checked."""
        return self.run(Job(data, self.settings, progress), notify)

    @abstractmethod
    def run(self, job: Job, notify: Notify | None = None) -> Result: ...


@dataclass(frozen=True)
class Job:
    """One fit: the data, the settings, the clock and who is watching."""

    data: Dataset
    settings: Settings
    observer: Observer | None = None
    started: float = field(default_factory=time.perf_counter)
    checkpoint: Checkpoint | None = None
    incumbent: Model | None = None
    """The best model of a run whose state was lost. A search starts from it where it can."""
    default_objective: str | None = None
    """If it isn't least squares."""

    def changed(self, **options: Any) -> Job:
        return self.with_settings(self.settings.changed(**options))

    def with_settings(self, settings: Settings, **fields: Any) -> Job:
        job = replace(self, settings=settings, **fields)
        # These take a pass over the data.
        vars(job).update(
            {name: vars(self)[name] for name in ("rows", "ranges") if name in vars(self)}
        )
        return job

    def share_of_time(self, share: float, **options: Any) -> Job:
        """A job that starts now, and may use that share of the time that is left."""
        limit = self.settings.time_limit and max(share * self.seconds_left, 1e-6)
        return self.with_settings(
            self.settings.changed(time_limit=limit, **options), started=time.perf_counter()
        )

    def as_part(self, index: int, count: int) -> Job:
        """A job whose progress is reported as that of one among `count` in a row."""
        observer = self.observer
        if observer is None:
            return self
        return replace(
            self, observer=lambda at: observer(replace(at, done=(index + at.done) / count))
        )

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.started

    @property
    def seconds_left(self) -> float:
        return float(self.settings.time_limit or math.inf) - self.seconds

    @property
    def threads(self) -> int:
        return usable_threads(self.settings.threads)

    @property
    def breadth(self) -> int:
        if self.checkpoint:
            return self.checkpoint.saved.breadth
        return limits.breadth(self.settings, self.threads)

    @cached_property
    def rows(self) -> Dataset:
        rows = self.data.counted_rows()
        if len(rows.y) < MIN_ROWS:
            raise InputError(f"a fit needs at least {MIN_ROWS} rows with a weight above 0")
        return rows

    @cached_property
    def ranges(self) -> Floats:
        return _core.ranges_of(self.rows.X)

    @cached_property
    def objective(self) -> str:
        if self.settings.loss:
            return "custom"
        least_squares = "cw" if self.has_dy else "mse"
        name = str(self.settings.objective or self.default_objective or least_squares)
        if _core.OBJECTIVES[name]["needs_dy"] and self.data.dy is None:
            self.settings.refuse(f"{{objective}} {name} needs uncertainties: give dy (--dy)")
        if _core.OBJECTIVES[name]["relative"] and not self.rows.y.any():
            self.settings.refuse(f"{{objective}} {name} divides by the target, which is always 0")
        if name == "relative" and self.has_dy:
            self.settings.refuse(
                "{objective} relative and dy both give the size of the errors; use auto or robust"
            )
        return name

    @property
    def has_dy(self) -> bool:
        return self.data.dy is not None

    @property
    def finds_noise(self) -> bool:
        return finds_noise(self.objective)

    @property
    def is_least_squares(self) -> bool:
        """In the sense that standard errors assume, on the noise's scale."""
        traits = _core.OBJECTIVES.get(self.objective, {})
        uses_any_dy = traits.get("needs_dy") == self.has_dy
        return self.finds_noise or (uses_any_dy and traits["least_squares"])

    def outliers(self, found: _core.NoiseModel | None) -> tuple[int, ...]:
        """Among all rows. The core saw none of weight 0."""
        positions, weights = found.outliers if found else [], self.data.weights
        if positions and weights is not None:
            return tuple(np.flatnonzero(weights)[positions].tolist())
        return tuple(positions)

    def inliers(self, outliers: Sequence[int]) -> Dataset:
        return self.data.take(self._is_inlier(outliers)) if outliers else self.rows

    def _is_inlier(self, outliers: Sequence[int]) -> NDArray[np.bool_]:
        weights = self.data.weights
        mask = np.ones(len(self.data.y), dtype=bool) if weights is None else weights > 0
        mask[list(outliers)] = False
        return mask

    def some_inliers(self, outliers: Sequence[int], most: int) -> Dataset:
        """Spread evenly. Copying all of a long table would overrun a time limit."""
        if not outliers:
            return evenly_sampled(self.rows, most)
        rows = np.flatnonzero(self._is_inlier(outliers))
        return self.data.take(rows[even_sample(len(rows), most)])

    def notices(self) -> tuple[str, ...]:
        relative = _core.OBJECTIVES.get(self.objective, {}).get("relative")
        zeros = int((self.rows.y == 0).sum()) if relative else 0
        left_out = f"{self.objective} leaves out {counted(zeros, 'row')} where the target is 0"
        notices = [left_out] if zeros else []
        if self.checkpoint and self.checkpoint.notice:
            notices.append(self.checkpoint.notice)
        return tuple(notices)

    def native_data(
        self, scaling: _core.Scaling | None = None, ranges: Floats | None = None
    ) -> _core.Data:
        ranges = self.ranges if ranges is None else ranges
        box = _core.Box(ranges[:, 0], ranges[:, 1])
        return _core.Data(self.rows.X, *native_columns(self.rows), box, scaling, self.native_loss())

    def merit_of(self, expression: _core.Expression, stages: int = 0) -> tuple[float, float]:
        """Its loss, and its score as a stack of so many fractions."""
        prediction = expression.evaluate(self.rows.X)
        return _core.stacked_merit(self.objective, prediction, self.native_data(), stages)

    def loss_beside(self, result: Result, expression: _core.Expression) -> float:
        """Its loss as the result's front has them, under any noise that was found."""
        if not (self.finds_noise and (noise := result.noise)):
            return self.merit_of(expression)[0]
        rows = self.inliers(result.outliers)
        prediction = noise.transformed(expression.evaluate(rows.X))
        rows = replace(rows, y=noise.transformed(noise.unskewed(rows.y)))
        return objective_value("cw" if self.has_dy else "mse", prediction, rows)

    def native_loss(self) -> Callable[[Floats], Floats] | None:
        if not self.settings.loss:
            return None
        y = self.rows.y.view()
        y.flags.writeable = False
        return per_row("loss", partial(self.settings.loss, y), len(y))

    def native_options(self) -> dict[str, Any]:
        options = self.settings.as_dict()
        return options | {
            "threads": self.threads,
            "breadth": self.breadth,
            "objective": self.objective,
            "memory": options.get("memory_limit", 0) * 2**20,
        }

    def centres_and_scales(self, normalisation: str) -> tuple[Floats, Floats, float, float]:
        """The inputs' centres and scales, then the target's."""
        y = self.rows.y[:, None]
        (centre,), (scale,) = centres_and_scales(y, y.min(axis=0), y.max(axis=0), normalisation)
        low, high = self.ranges.T
        return *centres_and_scales(self.rows.X, low, high, normalisation), centre, scale

    def supervision(
        self, work: float, patience: float = math.inf, count: str = "", ends: bool = False
    ) -> _core.Supervision:
        """`work` and `patience` bound a default run, unless the search `ends` by itself.

        `count` names the option that counts steps.
        """
        unpin()  # The search's threads inherit this thread's cores.
        snapshots, ended = self.checkpoint.next_search() if self.checkpoint else (None, False)
        bounds = limits.native(self.settings, self.seconds_left, work, patience, count, ends, ended)
        return _core.Supervision(bounds, self._observe, snapshots)

    def _observe(self, progress: _core.Progress) -> bool:
        if self.checkpoint:
            self.checkpoint.model = self._progress(progress).model or self.checkpoint.model
            self.checkpoint.save_if_due()
        return self.observer is None or self.observer(self._progress(progress)) is not False

    def model(self, expression: _core.Expression, found: _core.Certificate, **more: Any) -> Model:
        poles = Poles(found.status, found.witness.tolist() if found.status == "inside" else None)
        return Model(
            expression, self.data.names, self.data.target, self.ranges, poles=poles, **more
        )

    def result(self, outcome: _core.Outcome) -> Result:
        run, front, rivals, found = outcome
        if not front:
            raise InputError("no formula is finite on all rows: rescale the largest columns")
        entries, outliers = tuple(map(self._entry, [*front, *rivals])), self.outliers(found)
        if found:
            noise = Noise.from_native(found, self.data.y[self._is_inlier(outliers)])
            entries = self.with_noise(entries, noise, outliers)
        return Result(
            entries[: len(front)],
            objective=self.objective,
            fitted_rows=run.last.fitted_rows,
            outliers=outliers,
            rivals=entries[len(front) :],
            **self.run_record(run),
        )

    def _entry(self, found: _core.Found) -> FrontEntry:
        expression, poles, loss, score, is_kept, own = found
        model = self.model(expression, poles, fraction=own and Fraction.from_native(own))
        return FrontEntry(model, loss, score, is_kept)

    def with_noise(
        self, entries: Sequence[FrontEntry], noise: Noise, outliers: Sequence[int]
    ) -> tuple[FrontEntry, ...]:
        """Each model's has the size that its loss shows."""
        is_inlier, dy = self._is_inlier(outliers), self.data.dy
        y = self.data.y[is_inlier]
        rows, extremes = len(y), np.array([y.min(), y.max()])
        given = None if dy is None else typical_size(dy[is_inlier])

        def sized(entry: FrontEntry) -> FrontEntry:
            free = rows - len(entry.model.places)
            size = given or (math.sqrt(entry.loss * rows / free) if free > 0 else math.inf)
            own = noise.with_size(size, extremes, self.has_dy)
            return replace(entry, model=replace(entry.model, noise=own))

        return tuple(map(sized, entries))

    def run_record(self, run: _core.Run) -> dict[str, Any]:
        """The fields that all results have."""
        return {
            "history": tuple(map(self._progress, run.history)),
            "steps": run.last.step,
            "evaluations": run.last.evaluations,
            "seconds": self.seconds,
            "stop_reason": run.reason,
        }

    def _progress(self, at: _core.Progress) -> Progress:
        expression = at.expression
        model = None if expression is None else Model(expression, self.data.names, self.data.target)
        return Progress(
            at.step, at.seconds, at.evaluations, at.loss, at.score, at.size, at.done, model
        )


def per_row(name: str, function: Callable[[Floats], Any], rows: int) -> Callable[[Floats], Floats]:
    """A user's function, held to returning one number for each row."""

    def checked(outputs: Floats) -> Floats:
        # Candidates overflow and leave a function's domain all the time. They are just invalid.
        with np.errstate(all="ignore"):
            values = np.asarray(function(outputs), dtype=np.float64)
        if values.shape != (rows,):
            raise InputError(
                f"{name} must return one number for each of the {rows} rows, "
                f"not an array of shape {values.shape}"
            )
        return values

    return checked
