"""Tasks on the workers of a Dask scheduler."""

import math
import pickle
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import cfr
from cfr.data import Dataset
from cfr.errors import InputError
from cfr.options.repeats import Scheduler
from cfr.repeats.pools import PoolLost, TaskLost
from cfr.repeats.tasks import Answer, Problem, Task
from cfr.result import Progress

try:
    import cloudpickle  # type: ignore[import-untyped]
    import distributed
    from distributed.comm.addressing import resolve_address
except ImportError:
    raise InputError(
        "cluster (--cluster) needs Dask: install the cluster extra, with "
        'pip install "cfr-regression[cluster]"'
    ) from None

# In seconds
_CONNECTING = 5.0
_WITHOUT_WORKERS = 60.0
_STOPPING = 5.0
_POLL = 0.1

_REPORTS_A_SECOND = 300  # That all tasks together ask of the scheduler


@contextmanager
def connected(scheduler: Scheduler, problem: Problem) -> Iterator["Workers"]:
    """A client of the user's stays open."""
    recipe = _pickled((problem.engine, problem.options))
    with ExitStack() as cleanup:
        client = scheduler.client
        if client is None or client.status != "running":
            client = cleanup.enter_context(_client_of(scheduler.address))
        workers = Workers(client, (recipe, problem.data))
        cleanup.callback(workers.release)
        yield workers


def _client_of(address: str) -> Any:
    try:
        # A client that fails on a malformed address takes long to close, and prints a traceback.
        resolve_address(address)
        return distributed.Client(address, timeout=_CONNECTING, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError):
        raise InputError(
            f"no Dask scheduler answers at {address!r}; start one, or give cluster (--cluster) "
            "its address, such as tcp://node1:8786"
        ) from None


class Workers:
    """A pool. Each worker gets its own copy of the data, so that none depends on another.

    Tasks and the client talk through the scheduler's metadata, under the key of a token. The
    scheduler forgets both when the client goes, so even the tasks of a killed client stop.
    """

    def __init__(self, client: Any, parcel: tuple[bytes, Dataset]) -> None:
        self.client, self.parcel = client, parcel
        self.address = client.scheduler.address
        self.name = f"cfr-{uuid.uuid4().hex}"
        self.token = client.submit(int, key=self.name)
        client.set_metadata([self.name, "wanted"], True)
        self.copies: dict[str, Any] = {}
        self.sending: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self.threads: dict[str, int] = {}
        self.latest: dict[str, bytes] = {}
        self.asked = self.stopped = -math.inf
        self.staffed = time.monotonic()

    def machines(self) -> dict[str, int]:
        now = time.monotonic()
        if now - self.asked >= _POLL:
            self.asked = now
            try:
                self.threads = dict(self.client.nthreads())
                self.latest = self.client.get_metadata([self.name, "progress"], {})
            except Exception:  # Dask has many ways of saying that the connection is gone.
                self.threads = {}
                raise PoolLost(
                    f"the scheduler at {self.address} no longer answers; start it again"
                ) from None
        if self.threads:
            self.staffed = now
        elif now - self.staffed > _WITHOUT_WORKERS:
            raise PoolLost(
                f"the scheduler at {self.address} has had no workers for {_WITHOUT_WORKERS:g} s; "
                "start some before the fit"
            )
        return self.threads

    def progress(self) -> dict[str, Progress]:
        return {key: pickle.loads(at) for key, at in self.latest.items() if at}

    def stop(self) -> None:
        if self.stopped < 0:
            self.stopped = time.monotonic()
            if self.threads:
                with suppress(Exception):  # Without a scheduler, tasks stop by themselves.
                    self.client.set_metadata([self.name, "wanted"], False)

    def release(self) -> None:
        for future in (self.token, *self.copies.values()):
            future.release()

    def perform(self, task: Task, machine: str) -> Answer:
        began = time.monotonic()
        try:
            copy = self._copy_on(machine)
            if limit := task.options.get("time_limit"):
                task = task.changed(time_limit=max(limit - (time.monotonic() - began), 1e-3))
            interval = max(_POLL, sum(self.threads.values()) / _REPORTS_A_SECOND)
            arguments = copy, _pickled(task), self.name, interval
            key = f"cfr-{task.key}-{uuid.uuid4().hex}"
            future = self.client.submit(_perform, *arguments, key=key, workers=[machine])
        except InputError:
            raise
        except Exception as error:
            raise self._lost(machine) from error
        try:
            return self._answer(future, machine)
        finally:
            future.release()

    def _copy_on(self, machine: str) -> Any:
        with self.sending[machine]:
            if machine not in self.copies or self.copies[machine].status != "finished":
                self._check_version(machine)
                (self.copies[machine],) = self.client.scatter(
                    [self.parcel], workers=[machine], hash=False
                )
            return self.copies[machine]

    def _check_version(self, machine: str) -> None:
        def version() -> str:
            # Nested, so that it travels as code, and runs where this module is another or absent.
            try:
                return f"cfr {__import__('cfr.engine').__version__}"
            except ImportError:
                return "no working cfr"

        found = self.client.run(version, workers=[machine])[machine]
        if found != f"cfr {cfr.__version__}":
            raise InputError(
                f"the worker {machine} has {found}, and this is cfr {cfr.__version__}; "
                "install the same version on all of them"
            )

    def _answer(self, future: Any, machine: str) -> Answer:
        ended = threading.Event()
        future.add_done_callback(lambda _: ended.set())
        while not ended.wait(_POLL):
            if machine not in self.threads or 0 <= self.stopped < time.monotonic() - _STOPPING:
                raise self._lost(machine)
        try:
            answer: Answer = future.result(_WITHOUT_WORKERS)
        except BaseException as error:
            if future.status == "error" and not isinstance(error, distributed.KilledWorker):
                raise
            raise self._lost(machine) from error
        return answer

    def _lost(self, machine: str) -> TaskLost:
        # Until the scheduler has noticed too, the task would only be sent there again.
        patience = time.monotonic() + _STOPPING
        while machine in self.threads and self.stopped < 0 and time.monotonic() < patience:
            time.sleep(_POLL)
        return TaskLost(f"last on {machine}")


def _perform(parcel: tuple[bytes, Dataset], pickled: bytes, name: str, interval: float) -> Answer:
    """On a worker. It unpickles for itself, so that a missing module is an ordinary error."""
    recipe, data = parcel
    try:
        engine, options = pickle.loads(recipe)
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"a worker can't load the loss ({error}); install its module on all workers"
        ) from None
    task: Task = pickle.loads(pickled)
    reporter = _Reporter(name, task.key, interval)
    try:
        return task.perform(Problem(engine, options, data), reporter)
    finally:
        reporter.withdraw()


class _Reporter:
    """A remote task's observer."""

    def __init__(self, name: str, key: str, interval: float) -> None:
        self.name, self.place, self.interval = name, [name, "progress", key], interval
        self.due = time.monotonic() + interval
        self.client: Any = None
        self.is_wanted = True

    def __call__(self, at: Progress) -> bool:
        if self.is_wanted and time.monotonic() >= self.due:
            self.client = self.client or distributed.get_client()
            self.is_wanted = self.client.get_metadata([self.name, "wanted"], False)
            if self.is_wanted:
                self.client.set_metadata(self.place, pickle.dumps(at))
            self.due = time.monotonic() + self.interval
        return self.is_wanted

    def withdraw(self) -> None:
        if self.client and self.is_wanted:
            self.client.set_metadata(self.place, None)


def _pickled(value: Any) -> bytes:
    try:
        return bytes(cloudpickle.dumps(value))
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(
            f"the loss can't be sent to a worker ({error}); make it a function of plain values"
        ) from None
