"""Leave-one-out cross-validation of any search."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace

import numpy as np

from cfr.data.checks import MIN_ROWS
from cfr.result import Fold, Progress, Result
from cfr.scores import objective_value
from cfr.searches.job import Job

_POLL_SECONDS = 0.05


def run(job: Job, search: Callable[[Job], Result]) -> Result:
    """The fit to all rows, with a fold for each row. Folds run side by side, a thread each."""
    data = job.data
    rows = np.flatnonzero(np.ones(len(data.y)) if data.weights is None else data.weights)
    if len(rows) <= MIN_ROWS:
        job.settings.refuse(f"{{leave_one_out}} needs more than {MIN_ROWS} rows")
    rounds = math.ceil(len(rows) / job.threads)
    whole = search(job.share_of_time(max(0.1, 1 / (rounds + 1))))
    stop = threading.Event()
    known = dict(job.checkpoint.saved.folds) if job.checkpoint else {}

    def fit_without(position: int) -> Fold | None:
        row = int(rows[position])
        if str(row) in known:
            return Fold(row, *known[str(row)])
        if stop.is_set() or job.seconds_left <= 0:
            return None
        train = data.take(np.arange(len(data.y)) != row)
        fold = job.share_of_time(1 / (rounds - position // job.threads), threads=1)
        fold = replace(fold, checkpoint=None)
        result = search(replace(fold, data=train, observer=lambda _: not stop.is_set()))
        prediction = result.model.predict(data.X)
        train_mse = objective_value("mse", np.delete(prediction, row), train)
        error = float(data.y[row] - prediction[row])
        return None if stop.is_set() else Fold(row, train_mse, error * error)

    if whole.stop_reason == "interrupted":
        return whole
    with ThreadPoolExecutor(job.threads) as pool:
        futures = [pool.submit(fit_without, position) for position in range(len(rows))]
        try:
            while pending := wait(futures, _POLL_SECONDS).not_done:
                _remember(job, futures)
                done = 1 - len(pending) / len(futures)
                if job.observer and job.observer(_progress(whole, job, done)) is False:
                    raise KeyboardInterrupt
        except KeyboardInterrupt:
            whole = replace(whole, stop_reason="interrupted")
        finally:
            stop.set()
    _remember(job, futures)
    folds = tuple(fold for future in futures if (fold := future.result()))
    missing = f"only {len(folds)} of the {len(rows)} folds were fitted before the run was stopped"
    return replace(whole, folds=folds, notices=(missing,) if len(folds) < len(rows) else ())


def _remember(job: Job, futures: list[Future[Fold | None]]) -> None:
    if job.checkpoint:
        done = (fold for future in futures if future.done() and (fold := future.result()))
        job.checkpoint.saved.folds |= {str(f.row): [f.train_mse, f.test_mse] for f in done}
        job.checkpoint.save_if_due()


def _progress(whole: Result, job: Job, done: float) -> Progress:
    best = whole.chosen
    return Progress(
        whole.steps, job.seconds, whole.evaluations, best.loss, best.score, best.size, done
    )
