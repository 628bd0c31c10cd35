"""A fit that is made of several: runs, rounds of them, and the folds of a cross-validation."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from cfr.data import splits
from cfr.errors import InputError
from cfr.model import Fold, Result
from cfr.options import repeats
from cfr.repeats.merging import merged
from cfr.repeats.pools import Cores, Pool
from cfr.repeats.queue import Batch, kind_of
from cfr.repeats.runner import Runner
from cfr.repeats.tasks import FoldErrors, Task, Workload
from cfr.searches.job import Job, Solver
from cfr.searches.methods import METHODS

# A task gets its own, or none.
_NOT_SHARED = (*repeats.NAMES, "leave_one_out", "serial", "checkpoint", "checkpoint_every")
_LEAST_SHARE = 0.1  # Of the time limit, for the fit to all rows


def run(job: Job, engine: Callable[..., Solver]) -> Result:
    """`engine` makes the engine of each task from its options."""
    settings = job.settings
    shared = {name: value for name, value in settings.given.items() if name not in _NOT_SHARED}
    # A fold validates the whole procedure.
    whole = {"runs": settings.runs, "rounds": settings.rounds}
    parts = _folds(job)
    folds = Batch("fold", range(1, len(parts) + 1), lambda key, k: Task(key, whole, parts[k - 1]))
    searches, fits = settings.runs * settings.rounds, 1 + len(parts)
    weights = {"run": 1 / (fits * searches), "fold": 1 / fits}

    with _pool(job, Workload(engine, shared, job.data)) as pool:
        runner = Runner(job, pool, weights)
        with runner.at_work():
            runs = _rounds(job, runner, folds)
            runner.run([folds])
    if not runs:
        raise _why_nothing(runner)
    result = merged(runs) if searches > 1 else runs[0]
    answered = tuple(
        Fold(tuple(parts[k - 1].tolist()), errors.train_mse, errors.test_mse)
        for k in folds.among(runner.answers)
        if isinstance(errors := runner.answers[folds.key(k)], FoldErrors)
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


def _folds(job: Job) -> splits.Folds | list[splits.Indices]:
    settings = job.settings
    for name in ("folds", "leave_one_out"):
        if settings.given.get(name):
            label = settings.options[name].label
            return splits.folds(job.data, settings.folds, settings.seed, label)
    return []


def _pool(job: Job, workload: Workload) -> AbstractContextManager[Pool]:
    if job.settings.cluster is None:
        return nullcontext(Cores(workload, job.threads))
    from cfr.repeats.cluster import connected  # Dask is an extra, and slow to import

    return connected(job.settings.cluster, workload)


def _rounds(job: Job, runner: Runner, folds: Batch) -> list[Result]:
    settings, runs = job.settings, list[Result]()
    plain = settings.changed(**dict.fromkeys(settings.options.keys() & _NOT_SHARED)).as_dict()
    waves = math.ceil(len(folds.numbers) / runner.capacity())
    for_folds = 1 - max(_LEAST_SHARE, 1 / (waves + 1))
    for_round = (1 - for_folds) / settings.rounds
    for before in range(settings.rounds):
        numbers = range(before * settings.runs + 1, (before + 1) * settings.runs + 1)
        # A fit that has stopped may still have this round's answers in its checkpoint.
        if runner.stop_reason and len(runs) == sum(kind_of(key) == "run" for key in runner.answers):
            break
        start = METHODS[runs[0].method].restart(merged(runs), settings) if runs else {}
        batch = Batch("run", numbers, partial(_run_task, start, job))
        # Where no time needs sharing out, the folds fill the machines that the runs leave idle.
        fillers = [folds] if before + 1 == settings.rounds and not settings.time_limit else []
        runner.run([batch, *fillers], for_round / (1 - before * for_round))
        for number in batch.among(runner.answers):
            if isinstance(answer := runner.answers[batch.key(number)], Result):
                options = plain | batch.task(number).options
                runs.append(replace(answer, options=options, round=before + 1))
    return runs


def _run_task(start: dict[str, Any], job: Job, key: str, number: int) -> Task:
    """One run takes up a lost state's model. The others stay independent of it, as folds must."""
    seed = (job.settings.seed + number - 1) % 2**64
    return Task(key, start | {"seed": seed}, incumbent=job.incumbent if number == 1 else None)


def _why_nothing(runner: Runner) -> BaseException:
    if runner.stop_reason == "time":
        return InputError("no worker answered within the time limit; add workers, or raise it")
    return runner.failure or KeyboardInterrupt()
