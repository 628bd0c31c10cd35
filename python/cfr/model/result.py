"""What a fit returns."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np

from cfr import _core
from cfr.base.typing import Floats
from cfr.errors import InputError
from cfr.model.listing import Visit
from cfr.model.model import Model
from cfr.model.next_points import MOST_POINTS, next_points
from cfr.model.noise import Noise
from cfr.model.team import Team


@dataclass(frozen=True)
class FrontEntry:
    model: Model
    loss: float
    """The objective on the training rows."""
    score: float
    """The loss with a price on complexity. The lowest is the chosen model's."""
    is_kept: bool = field(default=False, repr=False, compare=False)
    """It is a start, or dominates one, and so stays on any front until it is dominated."""
    weight: float | None = None
    """Its share of the evidence, if it is the choice or a rival and the noise was found."""

    @property
    def size(self) -> int:
        return self.model.size

    def odds_against(self, better: FrontEntry) -> float:
        """The ratio of their evidence, where the score is -2 times its logarithm."""
        return math.exp(min(better.score - self.score, 0.0) / 2)


@dataclass(frozen=True)
class Progress:
    """The state of a search after a step, and the model that it would have chosen then."""

    step: int
    seconds: float
    evaluations: int
    loss: float
    score: float
    size: int
    done: float
    """The share of the budget that is used up."""
    model: Model | None = None
    """Not yet polished. A team's search has none, nor has any before its first step."""


@dataclass(frozen=True)
class Fold:
    """A fit without some rows, and its error on the others and on those."""

    rows: tuple[int, ...]
    train_mse: float
    test_mse: float

    @property
    def row(self) -> int:
        """The first. Under leave-one-out it is the only one."""
        return self.rows[0]


@dataclass(frozen=True)
class Range:
    lowest: float
    median: float
    highest: float

    @classmethod
    def of(cls, values: Iterable[float]) -> Range:
        """NaN, as of a model that is undefined on some row, counts as the highest."""
        ordered = sorted(map(float, values), key=lambda value: (math.isnan(value), value))
        middle = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
        return cls(ordered[0], sum(middle) / 2, ordered[-1])


@dataclass(frozen=True)
class Spread:
    """How the choices of repeated runs differ."""

    loss: Range
    size: Range
    same_form: tuple[bool, ...]
    """For each run, whether its choice is the chosen model but for the constants."""

    @property
    def found(self) -> int:
        return sum(self.same_form)


@dataclass(frozen=True)
class Generation:
    """A population after a generation. Under a squared loss, fitness is the normalised RMSE."""

    mean: float
    best: float
    worst: float
    duplicates: int
    better: int
    """The children that are better than their parents' mean."""
    worse: int


@dataclass(frozen=True, kw_only=True)
class Run:
    history: tuple[Progress, ...]
    """The steps at which the choice improved."""
    steps: int
    evaluations: int
    seconds: float
    stop_reason: str
    """ "steps", "work", "time", "converged", "exact", "complete" or "interrupted"."""
    method: str = ""
    """The engine's, or "fit" for a given formula."""
    visited: int = 0
    """The models that grammar search has tried, or the playouts of a Monte Carlo search."""

    @property
    def is_search(self) -> bool:
        return self.method != "fit"


@dataclass(frozen=True)
class TeamResult(Run):
    team: Team
    error: float
    """The mean over the rows."""

    @property
    def models(self) -> tuple[Model, ...]:
        return self.team.models

    def _repr_html_(self) -> str:
        from cfr.report import notebook  # which imports this module

        return notebook.team_result_html(self)


@dataclass(frozen=True, repr=False)
class Result(Run):
    front: tuple[FrontEntry, ...]
    """The best model of each size, from the smallest. The loss falls as the size grows."""
    objective: str
    options: dict[str, Any] = field(default_factory=dict)
    notices: tuple[str, ...] = ()
    stages: tuple[Result, ...] = ()
    """With `incremental_depth`, the run at each depth."""
    folds: tuple[Fold, ...] = ()
    generations: tuple[Generation, ...] = ()
    """With `statistics`, a record of each."""
    listing: Sequence[Visit] = ()
    fitted_rows: int = field(default=0, kw_only=True)
    """Those that the chosen model's constants were fitted to: of a large table, a sample."""
    runs: tuple[Result, ...] = field(default=(), kw_only=True)
    """With `runs` or `rounds`, each run's own result, round by round."""
    round: int = field(default=1, kw_only=True)
    """The round, from 1, whose run found the chosen model."""
    outliers: tuple[int, ...] = field(default=(), kw_only=True)
    """The rows that had no say in the fit, as indices into those that were given."""
    rivals: tuple[FrontEntry, ...] = field(default=(), kw_only=True)
    """Other forms that the data can't rule out, best first."""
    expected_rmse: float | None = field(default=None, kw_only=True)
    """On new rows like the fitted ones, outliers and the choice of form allowed for."""

    @property
    def given_formula(self) -> str | None:
        """A search has none."""
        return None

    @property
    def chosen(self) -> FrontEntry:
        return min(self.front, key=lambda entry: entry.score)

    @property
    def model(self) -> Model:
        return self.chosen.model

    @property
    def noise(self) -> Noise | None:
        return self.model.noise

    def next_points(self, count: int = 1) -> Floats:
        """Inputs at which a measurement would best tell the choice and its rivals apart.

        They are rows within the ranges, the best first. Without rivals there are none.
        """
        if not isinstance(count, Integral) or not 1 <= count <= MOST_POINTS:
            raise InputError(f"count must be a whole number from 1 to {MOST_POINTS}, not {count!r}")
        if not self.rivals:
            return np.empty((0, len(self.model.names)))
        entries = (self.chosen, *self.rivals)
        models, weights = [e.model for e in entries], [e.weight or 0.0 for e in entries]
        return next_points(models, weights, int(count), self.options.get("seed") or 0)

    @property
    def chosen_run(self) -> Result:
        """The run that found the chosen model, whose history and stages this result has too."""
        nodes = self.model.expression.nodes
        same = (run for run in self.runs if run.model.expression.nodes == nodes)
        return next((run for run in same if run.round == self.round), self)

    @property
    def spread(self) -> Spread:
        """Of `runs`, or else of this run alone."""
        choices, form = [run.chosen for run in self.runs or [self]], form_of(self.model)
        return Spread(
            Range.of(choice.loss for choice in choices),
            Range.of(choice.size for choice in choices),
            tuple(form_of(choice.model) == form for choice in choices),
        )

    def save_report(
        self,
        path: str | PathLike[str],
        X: Any,
        y: Any,
        weights: Any = None,
        dy: Any = None,
        *,
        test: tuple[Any, ...] | None = None,
        precision: int | None = None,
    ) -> None:
        """Write the HTML page of --report, given the rows that were fitted.

        `test` holds other rows in the same order: (X, y), or (X, y, weights, dy).
        """
        from cfr.report import page  # which imports this module

        page.save(path, self, (X, y, weights, dy), test, precision)

    def _repr_html_(self) -> str:
        from cfr.report import notebook  # which imports this module

        return notebook.result_html(self)

    def __repr__(self) -> str:
        return f"<Result after {self.seconds:.2f} s, loss {self.chosen.loss:.6g}: {self.model!r}>"


@dataclass(frozen=True, repr=False)
class FormulaFit(Result):
    """A result whose front is the one fitted model. Its steps are iterations, from all starts."""

    formula: str = ""
    """As it was given."""
    fixed: dict[str, float] = field(default_factory=dict)
    is_standard: bool = field(default=False, kw_only=True)
    """It was given as the name of a standard curve."""
    method: str = field(default="fit", kw_only=True)
    refit: Callable[[], FormulaFit] | None = field(default=None, kw_only=True, compare=False)
    """It fits the formula again, and finds the noise."""

    @cached_property
    def under_noise(self) -> FormulaFit | None:
        """The fit under the objective "auto", if the residuals contradict constant noise."""
        try:
            fit = self.refit() if self.refit else None
        except InputError:
            return None
        return fit if fit and fit.noise and (fit.noise.grows or fit.outliers) else None

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the second fit, and not the rows for it."""
        return {"under_noise": self.under_noise} | vars(self) | {"refit": None}

    @property
    def given_formula(self) -> str:
        return self.formula

    @property
    def converged(self) -> bool:
        return self.stop_reason == "converged"


def form_of(model: Model) -> int:
    """A hash that `2*x - 1` shares with `5 + x`, and `x*y/z` with `y/(3*z)*x`."""
    return _core.simplify(_core.Expression(model.expression.nodes))[1]


def front_of(entries: Iterable[FrontEntry]) -> tuple[FrontEntry, ...]:
    """One front from the entries of several runs on the same data."""
    given = list(entries)
    left = _core.front_of([(e.size, e.loss, e.score, e.is_kept) for e in given])
    return tuple(replace(given[i], is_kept=is_kept) for i, is_kept in left)
