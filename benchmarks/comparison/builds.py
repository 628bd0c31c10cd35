"""Calls on a chosen build of the package, in processes that are kept for the next call."""

import hashlib
import os
import pickle
import subprocess
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

BENCHMARKS = Path(__file__).parents[1]
_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",
    # Both builds get compiled bytecode, or the one that has none would seem slow to start.
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONPYCACHEPREFIX": str(BENCHMARKS.parent / "build/bytecode"),
}


class CallError(Exception):
    """A call raised an error or ended its process."""


def digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()


def _identity() -> tuple[Path, str]:
    import cfr

    package = Path(cfr.__file__).resolve().parent
    code = digest(path for path in package.rglob("*") if path.suffix in (".py", ".so", ".pyd"))
    return package, code + os.environ.get("CFR_INSTRUCTION_SET", "")


class Build:
    """The package in a folder or of an interpreter, or else the one that this process imports."""

    def __init__(self, place: Path | None = None) -> None:
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self._python = sys.executable
        self._environment = os.environ | _SETTINGS
        if place and place.is_dir():
            # Otherwise Python would fall back on an installed package without a word.
            if not (place / "cfr/__init__.py").exists():
                raise SystemExit(f"{place} holds no package named cfr")
            self._environment["PYTHONPATH"] = str(place.resolve())
        elif place:
            if not os.access(place, os.X_OK):
                raise SystemExit(f"{place} is neither a folder nor a Python interpreter")
            self._python = str(place)
            self._environment.pop("PYTHONPATH", None)
        self.package, self.digest = self.run(_identity)

    def _start(self) -> subprocess.Popen[bytes]:
        code = f"import sys; sys.path[0] = {str(BENCHMARKS)!r}; import {__name__} as b; b.serve()"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return subprocess.Popen([self._python, "-c", code], env=self._environment, **pipes)

    def run[T](self, call: Callable[[], T]) -> T:
        """Several threads may call at once, and each gets a process."""
        try:
            worker = self._idle.get_nowait()
        except Empty:
            worker = self._start()
        try:
            pickle.dump(pickle.dumps(call), worker.stdin)
            worker.stdin.flush()
            answer = pickle.load(worker.stdout)
        except EOFError, BrokenPipeError:
            worker.communicate()
            raise CallError(f"the process ended with code {worker.returncode}") from None
        self._idle.put(worker)
        if isinstance(answer, CallError):
            raise answer
        return answer

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().communicate()


def serve() -> None:
    """Answers calls until its input ends. Whatever they print goes to the standard error."""
    warnings.simplefilter("ignore")
    with os.fdopen(os.dup(1), "wb") as answers, suppress(EOFError, KeyboardInterrupt):
        os.dup2(2, 1)
        while call := pickle.load(sys.stdin.buffer):
            try:
                answer = pickle.loads(call)()
            except Exception:
                answer = CallError(traceback.format_exc())
            pickle.dump(answer, answers)
            answers.flush()
