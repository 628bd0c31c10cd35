"""Tasks on the workers of a Dask scheduler."""

import math
import pickle
import pkgutil
import platform
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

from cfr.base.version import __version__
from cfr.data import Dataset
from cfr.errors import InputError
from cfr.model import Progress
from cfr.options.repeats import Scheduler
from cfr.repeats.pools import PoolLost, TaskDeclined, TaskLost
from cfr.repeats.tasks import Answer, Task, Workload

try:
    import cloudpickle  # type: ignore[import-untyped]
    import distributed
    from distributed.comm.addressing import resolve_address
except ImportError:
    raise InputError(
        "cluster (--cluster) needs Dask: install it with pip install distributed"
    ) from None

# In seconds
_CONNECTING = 5.0
_WITHOUT_WORKERS = 60.0
_STOPPING = 5.0
_POLL = 0.1

_REPORTS_A_SECOND = 300  # That all tasks together ask of the scheduler


@contextmanager
def connected(scheduler: Scheduler, workload: Workload) -> Iterator[Workers]:
    """A client of the user's stays open."""
    recipe = _pickled((workload.engine, workload.options))
    with ExitStack() as cleanup:
        client = scheduler.client
        if client is None or client.status != "running":
            client = cleanup.enter_context(_client_of(scheduler.address))
        _check_scheduler(client)
        workers = Workers(client, (recipe, workload.data))
        cleanup.callback(workers.release)
        yield workers


def _client_of(address: str) -> Any:
    try:
        # A client that fails on a malformed address takes long to close, and prints a traceback.
        resolve_address(address)
        return distributed.Client(address, timeout=_CONNECTING, set_as_default=False)  # type: ignore[no-untyped-call]
    except OSError, ValueError, TypeError, RuntimeError:
        raise InputError(
            f"no Dask scheduler answers at {address!r}; start one, or give cluster (--cluster) "
            "its address, such as tcp://node1:8786"
        ) from None


def _check_scheduler(client: Any) -> None:
    """It unpickles each task's function, and so imports this module."""
    try:
        client.run_on_scheduler(pkgutil.resolve_name, f"{__name__}:__name__")
    except ImportError, AttributeError:
        raise InputError(
            f"the scheduler at {client.scheduler.address} has no working cfr; "
            "install it there as on the workers"
        ) from None


def _check_worker(client: Any, machine: str) -> None:
    """Bytecode would crash another Python. The standard library's functions travel by name."""

    def check(own: str, found: str) -> None:
        if found != own:
            raise InputError(
                f"the worker {machine} has {found}, and this is {own}; "
                "install the same version on all of them"
            )

    run = partial(client.run, workers=[machine])
    pythons = platform.python_version(), run(platform.python_version)[machine]
    check(*(f"Python {version.rpartition('.')[0]}" for version in pythons))
    try:
        found = f"cfr {run(pkgutil.resolve_name, 'cfr:__version__')[machine]}"
        run(pkgutil.resolve_name, "cfr.engine:__name__")
    except ImportError, AttributeError:
        found = "no working cfr"
    check(f"cfr {__version__}", found)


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
        self.present: set[str] = set()
        self.threads: dict[str, int] = {}
        """Of the workers that take tasks: not those that are paused for memory, or retiring."""
        self.awaited: set[str] = set()
        self.latest: dict[str, bytes] = {}
        self.asked = self.stopped = -math.inf
        self.staffed = time.monotonic()

    def machines(self) -> dict[str, int]:
        now = time.monotonic()
        if now - self.asked >= _POLL:
            self.asked = now
            try:
                threads = self.client.sync(self.client.scheduler.ncores_running)
                self.present, self.threads = set(self.client.nthreads()), threads
                self.latest = self.client.get_metadata([self.name, "progress"], {})
            except Exception:  # Dask has many ways of saying that the connection is gone.
                self.present, self.threads = set(), {}
                raise PoolLost(
                    f"the scheduler at {self.address} no longer answers; start it again"
                ) from None
        if self.threads or self.awaited:  # A paused worker finishes what it has begun.
            self.staffed = now
        elif now - self.staffed > _WITHOUT_WORKERS:
            lack, remedy = "no workers", "start some before the fit"
            if self.present:
                lack, remedy = "only paused workers", "give them more memory"
            raise PoolLost(
                f"the scheduler at {self.address} has had {lack} for {_WITHOUT_WORKERS:g} s; "
                + remedy
            )
        return self.threads

    def progress(self) -> dict[str, Progress]:
        return {key: pickle.loads(at) for key, at in self.latest.items() if at}

    def stop(self) -> None:
        if self.stopped < 0:
            self.stopped = time.monotonic()
            if self.present:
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
        except InputError, TaskDeclined:
            raise
        except Exception as error:
            raise self._lost(machine) from error
        self.awaited.add(key)
        try:
            return self._answer(future, machine)
        finally:
            self.awaited.remove(key)
            future.release()

    def _copy_on(self, machine: str) -> Any:
        with self.sending[machine]:
            if machine not in self.threads:
                raise TaskDeclined
            if machine not in self.copies or self.copies[machine].status != "finished":
                _check_worker(self.client, machine)
                try:
                    (self.copies[machine],) = self.client.scatter(
                        [self.parcel], workers=[machine], hash=False, timeout=_POLL
                    )
                except TimeoutError:  # The scheduler has waited for the worker's pause to end.
                    raise TaskDeclined from None
            return self.copies[machine]

    def _answer(self, future: Any, machine: str) -> Answer:
        ended = threading.Event()
        future.add_done_callback(lambda _: ended.set())
        has_begun = False
        while not ended.wait(_POLL):
            if machine not in self.present or 0 <= self.stopped < time.monotonic() - _STOPPING:
                raise self._lost(machine)
            if machine not in self.threads and not has_begun:
                has_begun = self._is_executing(future, machine)
                if not has_begun and not ended.wait(_POLL):
                    raise TaskDeclined
        try:
            answer: Answer = future.result(_WITHOUT_WORKERS)
        except BaseException as error:
            if future.status == "error" and not isinstance(error, distributed.KilledWorker):
                raise
            raise self._lost(machine) from error
        return answer

    def _is_executing(self, future: Any, machine: str) -> bool:
        try:
            return any(self.client.call_stack(keys=[future.key]).values())
        except KeyError:  # It has yet to reach the scheduler.
            return False
        except Exception as error:
            raise self._lost(machine) from error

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
        return task.perform(Workload(engine, options, data), reporter)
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
