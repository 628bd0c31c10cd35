"""A fit that is made of several: runs, rounds of them, and the folds of a cross-validation."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from cfr.errors import InputError
from cfr.model import Model
from cfr.options import repeats
from cfr.repeats.merging import merged
from cfr.repeats.pools import Cores, Pool
from cfr.repeats.runner import Runner
from cfr.repeats.tasks import FoldErrors, Problem, Task
from cfr.result import Fold, Result
from cfr.searches.folds import held_out
from cfr.searches.job import Fits, Job

# A task gets its own, or none.
_NOT_SHARED = (*repeats.NAMES, "leave_one_out", "serial", "checkpoint", "checkpoint_every")
_LEAST_SHARE = 0.1  # Of the time limit, for the fit to all rows


def run(job: Job, engine: Callable[..., Fits]) -> Result:
    """`engine` makes the engine of each task from its options."""
    settings = job.settings
    shared = {name: value for name, value in settings.given.items() if name not in _NOT_SHARED}
    # A fold validates the whole procedure.
    whole = {"runs": settings.runs, "rounds": settings.rounds}
    folds = [Task(f"fold{i + 1}", whole, rows) for i, rows in enumerate(held_out(job))]
    searches, fits = settings.runs * settings.rounds, 1 + len(folds)
    weights = {f"run{i + 1}": 1 / (fits * searches) for i in range(searches)}
    weights |= {fold.key: 1 / fits for fold in folds}

    with _pool(job, Problem(engine, shared, job.data)) as pool:
        runner = Runner(job, pool, weights)
        with runner.at_work():
            runs = _rounds(job, runner, folds)
            runner.run(folds)
    if not runs:
        raise _why_nothing(runner)
    result = merged(runs, job) if searches > 1 else runs[0]
    answered = tuple(
        Fold(tuple(fold.held_out.tolist()), errors.train_mse, errors.test_mse)
        for fold in folds
        if fold.held_out is not None
        and isinstance(errors := runner.answers.get(fold.key), FoldErrors)
    )
    missing = [
        f"only {done} of the {wanted} {noun} were fitted before the run was stopped"
        for done, wanted, noun in [
            (len(runs), searches, "runs"),
            (len(answered), fits - 1, "folds"),
        ]
        if done < wanted
    ]
    is_cut_short = missing or runner.stop_reason == "interrupted"
    return replace(
        result,
        folds=answered,
        notices=(*result.notices, *([str(runner.failure)] if runner.failure else []), *missing),
        stop_reason=(is_cut_short and runner.stop_reason) or result.stop_reason,
    )


def _pool(job: Job, problem: Problem) -> AbstractContextManager[Pool]:
    if job.settings.cluster is None:
        return nullcontext(Cores(problem, job.threads))
    from cfr.cluster import connected  # Dask is an extra, and slow to import

    return connected(job.settings.cluster, problem)


def _rounds(job: Job, runner: Runner, folds: list[Task]) -> list[Result]:
    settings, runs = job.settings, list[Result]()
    plain = settings.changed(**dict.fromkeys(settings.options.keys() & _NOT_SHARED)).as_dict()
    waves = math.ceil(len(folds) / runner.capacity())
    for_folds = 1 - max(_LEAST_SHARE, 1 / (waves + 1))
    for_round = (1 - for_folds) / settings.rounds
    for before in range(settings.rounds):
        start = _starting_from(merged(runs, job), job) if runs else {}
        tasks = [
            Task(f"run{i + 1}", start | {"seed": (settings.seed + i) % 2**64})
            for i in range(before * settings.runs, (before + 1) * settings.runs)
        ]
        # Where no time needs sharing out, the folds fill the machines that the runs leave idle.
        fillers = folds if before + 1 == settings.rounds and not settings.time_limit else []
        runner.run([*tasks, *fillers], for_round / (1 - before * for_round))
        for task in tasks:
            if isinstance(answer := runner.answers.get(task.key), Result):
                options = plain | task.options
                runs.append(replace(answer, options=options, round=before + 1))
    return runs


def _starting_from(result: Result, job: Job) -> dict[str, Any]:
    settings = job.settings
    if "init" in settings.options:
        return {"start": result.model, "init": "linreg" if settings.init == "linreg" else "sol"}
    # A grammar's length doesn't count all of the printed nodes, but a start's does.
    longest = settings.given.get("max_length", math.inf)
    models = [_as_start(entry.model) for entry in result.front if entry.size <= longest]
    return {"start": tuple(models)}


def _as_start(model: Model) -> Model:
    """The same whether the model is fresh from a search, a worker or a checkpoint."""
    return Model(model.expression_over(model.names), model.names, model.target)


def _why_nothing(runner: Runner) -> BaseException:
    if runner.stop_reason == "time":
        return InputError("no worker answered within the time limit; add workers, or raise it")
    return runner.failure or KeyboardInterrupt()
