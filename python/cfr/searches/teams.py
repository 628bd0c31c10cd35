"""Genetic programming of a team."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cfr import _core
from cfr.base.typing import Floats
from cfr.data import Dataset, as_dataset
from cfr.data.arrays import as_array
from cfr.data.frames import frame_of, index_of, labels_of, reordered
from cfr.data.scores import finds_noise
from cfr.errors import InputError, SearchWarning
from cfr.model import Team, TeamResult
from cfr.options import Option
from cfr.options.kinds import Custom, Integer, read_function
from cfr.options.repeats import asked_for
from cfr.searches import gp, trees
from cfr.searches.job import Job, per_row

_SIZE = Option("size", "", Integer(1, 300), None, "the number of members")
_ERROR = Option("error", "", Custom("a function of the members' outputs", read_function), None, "")
_PATIENCE = 40
_NOT_FOR_TEAMS = ("loss", "statistics", "start", "template")


@dataclass(frozen=True)
class TeamProblem:
    """Either a target with its mixing, or an error function."""

    names: tuple[str, ...]
    target: Floats | None = None
    mixing: Floats | None = None
    error: Callable[..., Any] | None = None

    @classmethod
    def checked(cls, job: Job, size: int, mixing: Any, target: Any, error: Any) -> TeamProblem:
        size = _SIZE.read(size)
        _check(job, mixing, target, error)
        names = tuple(f"f{member}" for member in range(size))
        if error is not None:
            return cls(names, error=_ERROR.read(error))
        labels = labels_of(target, "target") if mixing is None else None
        mixing = np.eye(size) if mixing is None else mixing
        return cls(labels or names, *_linear_problem(target, mixing, len(job.data.y), size))


def run(problem: TeamProblem, job: Job) -> TeamResult:
    """Of the job's data, only the inputs count."""
    names, size, rows = problem.names, len(problem.names), len(job.data.y)
    if job.checkpoint and job.checkpoint.holds_older_run:
        warnings.warn(job.checkpoint.notice, SearchWarning, stacklevel=5)
    supervision = job.supervision(size * gp.default_work(rows), _PATIENCE, "generations")
    common = trees.native_data(job), size, trees.native_options(job), supervision
    if problem.error is not None:
        outcome, members = _core.search_judged_team(per_row("error", problem.error, rows), *common)
    else:
        assert problem.target is not None
        assert problem.mixing is not None
        outcome, members = _core.search_mixed_team(problem.target, problem.mixing, *common)
    models = [
        replace(job.model(*member), target=name)
        for member, name in zip(members, names, strict=True)
    ]
    return TeamResult(Team(models), outcome.last.loss, method="gp", **job.run_record(outcome))


def inputs_only(X: Any, names: Sequence[str] | None) -> Dataset:
    return as_dataset(X, np.zeros(len(X) if hasattr(X, "__len__") else 0), names=names)


def _check(job: Job, mixing: Any, target: Any, error: Any) -> None:
    if (error is None) == (target is None) or (error is not None and mixing is not None):
        raise InputError(
            "a team needs either a target, with or without mixing, or an error function"
        )
    if job.settings.classic:
        job.settings.refuse("teams have no classic {preset}")
    if job.settings.objective and _core.OBJECTIVES[job.settings.objective]["relative"]:
        job.settings.refuse(
            "a team's {objective} can't be relative: a member has no target of its own"
        )
    if finds_noise(job.settings.objective):
        job.settings.refuse(
            f"{{objective}} {job.settings.objective} is for single models, not teams"
        )
    single = [name for name in _NOT_FOR_TEAMS if getattr(job.settings, name)]
    for name in (*asked_for(job.settings), *single):
        job.settings.refuse(f"{{{name}}} is for single models, not teams")


def _linear_problem(target: Any, mixing: Any, rows: int, size: int) -> tuple[Floats, Floats]:
    # Each row of the mixing stands for a column of the target.
    index, frame = index_of(mixing, "mixing"), frame_of(target, "target")
    if index is not None and frame is not None and index.isin(frame.columns).any():
        mixing = reordered(mixing, "mixing", frame.columns, "the target's columns")
    values, matrices = as_array(target, "target"), as_array(mixing, "mixing")
    values = values[:, np.newaxis] if values.ndim == 1 else values
    if values.ndim != 2 or len(values) != rows or not values.size:
        raise InputError(f"target has shape {values.shape}; give one row for each of X's {rows}")
    shape = (values.shape[1], size)
    if matrices.shape not in (shape, (rows, *shape)):
        raise InputError(
            f"{size} members and a target of {shape[0]} columns need mixing of shape {shape} "
            f"or {(rows, *shape)}"
        )
    return values, matrices
