"""Handing out tasks: their threads and time, their progress, and stopping them."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace

from cfr.base.signals import interruptions_calling
from cfr.model import Progress, Result
from cfr.repeats.journal import Journal
from cfr.repeats.pools import Pool, PoolLost, TaskDeclined, TaskLost
from cfr.repeats.queue import Batch, Queue, kind_of
from cfr.repeats.tasks import Answer, Task
from cfr.searches.job import Job

_POLL_SECONDS = 0.05
_MOST_AT_ONCE = 4_096
_MOST_LOSSES = 4
_SHORTEST_LIMIT = 1e-3
_LATENESS = 0.03  # The share of the time limit after which a task that is late gets stopped
_NO_PROGRESS = Progress(0, 0.0, 0, math.inf, math.inf, 0, 0.0)


@dataclass(frozen=True)
class _Running:
    task: Task
    machine: str
    threads: int
    due: float


class Runner:
    """`weights` has each kind of task, with one such task's share of the work."""

    def __init__(self, job: Job, pool: Pool, weights: dict[str, float]) -> None:
        self.job, self.pool, self.weights = job, pool, weights
        self.journal = Journal(job.checkpoint) if job.checkpoint else None
        self.threads = ThreadPoolExecutor(_MOST_AT_ONCE)
        self.running: dict[Future[Answer], _Running] = {}
        self.answers: dict[str, Answer] = {}
        self.losses: Counter[str] = Counter()
        self.finished = _NO_PROGRESS
        """Of the tasks that have answered."""
        self.lag = math.inf
        """The least that a task has run beyond its time limit."""
        self.next_report = 0.0
        self.failure: PoolLost | None = None
        # A fit that ran out of time has ended, though some of its tasks never began.
        self.stop_reason = "time" if job.checkpoint and job.checkpoint.saved.finished else None
        for key, answer in (self.journal.answers() if self.journal else {}).items():
            self._accept(key, answer)

    @contextmanager
    def at_work(self) -> Iterator[None]:
        """No task outlives it."""
        try:
            with interruptions_calling(self._interrupt), self.threads:
                try:
                    yield
                finally:
                    self.pool.stop()
        finally:
            if self.journal:
                self.journal.close()

    def capacity(self) -> int:
        """How many tasks can run at once."""
        return max(1, sum(self._machines().values()))

    def run(self, batches: Sequence[Batch], share: float = 1.0) -> None:
        """Gets the answers that are missing, within that share of the time that is left."""
        queue = Queue(batches, self.answers)
        count, spared = len(queue), (1 - share) * self.job.seconds_left
        while self.running or (queue and not self.stop_reason):
            self._start(queue, count, spared)
            if not (self.running or self.stop_reason):
                time.sleep(_POLL_SECONDS)
            for future in wait(self.running, _POLL_SECONDS, FIRST_COMPLETED).done:
                self._collect(future, queue)
            self._supervise()
        if self.journal and self.journal.unsaved:
            self.journal.save()  # The files of later tasks build on these answers.

    def _machines(self) -> dict[str, int]:
        try:
            return self.pool.machines()
        except PoolLost as failure:
            self._give_up(failure)
            return {}

    def _start(self, queue: Queue, count: int, spared: float) -> None:
        settings, free = self.job.settings, Counter(self._machines())
        capacity = free.total()
        for each in self.running.values():
            free[each.machine] -= each.threads
        while queue and (free := +free) and not self.stop_reason:
            lag = self.lag if self.lag < math.inf else 0.0
            if self.job.seconds_left <= lag and (self.answers or self.running):
                if not self.running:
                    self._stop("time")
                return
            ((machine, idle),) = free.most_common(1)
            # The machine's idle threads go to its share of the tasks that wait.
            threads = math.ceil(idle / max(1, round(len(queue) * idle / free.total())))
            threads = min(threads, settings.threads or threads)
            limit = None
            if settings.time_limit:
                waves = math.ceil(count / capacity) - (count - len(queue)) // capacity
                limit = max((self.job.seconds_left - spared) / waves - lag, _SHORTEST_LIMIT)
            task = queue.take()
            given = task.changed(threads=threads, time_limit=limit)
            if self.journal and not settings.cluster:
                given = self.journal.with_file(given)
            future = self.threads.submit(self.pool.perform, given, machine)
            due = self.job.seconds + (limit or math.inf)
            self.running[future] = _Running(task, machine, threads, due)
            free[machine] -= threads

    def _collect(self, future: Future[Answer], queue: Queue) -> None:
        ran = self.running.pop(future)
        key = ran.task.key
        try:
            answer = future.result()
        except TaskDeclined:
            queue.put_back(ran.task)
            return
        except TaskLost as lost:
            self.losses[key] += 1
            queue.put_back(ran.task)
            if self.losses[key] == _MOST_LOSSES:
                cause = f"the cluster lost the same job {_MOST_LOSSES} times ({lost})"
                self._give_up(PoolLost(f"{cause}; give its workers more memory or time"))
            return
        self.lag = min(self.lag, max(0.0, self.job.seconds - ran.due))
        if answer.stop_reason == "interrupted" and self.stop_reason == "time":
            answer = replace(answer, stop_reason="time")
        is_whole = answer.stop_reason != "interrupted"
        if is_whole or isinstance(answer, Result):
            self._accept(key, answer)
        if is_whole and self.journal:
            self.journal.record(key, answer)

    def _accept(self, key: str, answer: Answer) -> None:
        self.answers[key] = answer
        at = replace(_NO_PROGRESS, done=1.0)
        if isinstance(answer, Result):
            best = answer.chosen
            merit = best.loss, best.score, best.size
            at = Progress(answer.steps, 0.0, answer.evaluations, *merit, 1.0, best.model)
        self.finished = self._including(self.finished, key, at)

    def _including(self, total: Progress, key: str, at: Progress) -> Progress:
        done = total.done + min(at.done, 1.0) * self.weights[kind_of(key)]
        if kind_of(key) != "run":
            return replace(total, done=done)
        return replace(
            at if at.model and at.score < total.score else total,
            step=total.step + at.step,
            evaluations=total.evaluations + at.evaluations,
            done=done,
        )

    def _supervise(self) -> None:
        job = self.job
        if job.seconds >= self.next_report and (job.observer or job.checkpoint):
            self.next_report = job.seconds + _POLL_SECONDS
            self._report()
        if self.journal:
            self.journal.save_if_due()
        late = -job.seconds_left > _POLL_SECONDS + _LATENESS * (job.settings.time_limit or 0)
        if self.stop_reason or late:
            self._stop("time")

    def _report(self) -> None:
        job, total = self.job, self.finished
        for key, at in self.pool.progress().items():
            if key not in self.answers:
                total = self._including(total, key, at)
        if job.checkpoint:
            job.checkpoint.model = total.model or job.checkpoint.model
        done = max(total.done, job.seconds / (job.settings.time_limit or math.inf))
        total = replace(total, seconds=job.seconds, done=min(done, 1.0))
        try:
            if job.observer and job.observer(total) is False:
                self._interrupt()
        except KeyboardInterrupt:
            self._interrupt()

    def _interrupt(self) -> None:
        self.stop_reason = self.stop_reason or "interrupted"

    def _give_up(self, failure: PoolLost) -> None:
        if not self.stop_reason:
            self.failure = failure
            self._interrupt()

    def _stop(self, reason: str) -> None:
        self.stop_reason = self.stop_reason or reason
        self.pool.stop()
