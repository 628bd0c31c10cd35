"""Where a run's results go."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cfr.errors import InputError
from cfr.model import Result
from cfr.report import folders, newest
from cfr.storage import save_models, write_text_atomically


@dataclass(frozen=True)
class Copy:
    """A file of the run's folder, and the place where a flag asks for it."""

    name: str
    path: Path
    flag: str


Copies = Sequence[Copy]


class Destination:
    """Refuses a place that can't be written, before a search has been spent on it."""

    def __init__(
        self, out_dir: str | None, log_file: str | None, inputs: tuple[str, ...], copies: Copies
    ) -> None:
        log = None if log_file is None else Path(log_file)
        root = Path(out_dir or (log.parent if log else "Output"))
        if log and is_among(log, inputs):
            raise InputError(f"--log {log} is an input file; name another")
        if log and log.parent.resolve() == root.resolve() and newest.RUN_FILE.fullmatch(log.name):
            if log.name != folders.REPORT_FILE:
                raise InputError(f"--log {log} is the name of a result file; name another")
            log = None  # which is where the newest report goes anyway
        place = root
        try:
            root.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=root).close()
            if log:
                place = log
                log.parent.mkdir(parents=True, exist_ok=True)
                log.open("a").close()
        except OSError as error:
            raise InputError(
                f"can't write to {place}: {error.strerror}; give another --out-dir or --log"
            ) from None
        self.root, self.log, self.inputs, self.copies = root, log, inputs, copies
        self.check_copies(copies)

    def check_copies(self, copies: Copies) -> None:
        for copy in copies:
            self._check_copy(copy.path, copy.flag)
            for other in self.copies:
                if other is not copy and other.path.resolve() == copy.path.resolve():
                    raise InputError(
                        f"{other.flag} and {copy.flag} both write {copy.path}; give another name"
                    )

    def _check_copy(self, path: Path, flag: str) -> None:
        if is_among(path, self.inputs):
            raise InputError(f"{flag} would overwrite the input {path}; give another name")
        if (self.log and is_among(path, [str(self.log)])) or self._is_reserved(path):
            raise InputError(
                f"{flag} would write {path}, where other results go; give another name"
            )
        try:
            is_new = not os.path.lexists(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.open("a").close()
            if is_new:
                path.unlink()
        except OSError as error:
            raise InputError(
                f"can't write to {path}: {error.strerror}; give another {flag}"
            ) from None

    def _is_reserved(self, path: Path) -> bool:
        """Whether it is a numbered folder, lies in one, or is named like a copy from one."""
        top = Path(os.path.relpath(os.path.realpath(path), self.root.resolve())).parts[:1]
        return any(name.isdecimal() or newest.RUN_FILE.fullmatch(name) for name in top)

    def finish(self, folder: Path, result: Result, report: str) -> list[str]:
        """Write what every run has, and return any notices."""
        write_text_atomically(folder / folders.REPORT_FILE, report)
        models = [entry.model for entry in result.front]
        save_models(folder / folders.MODEL_FILE, models, result.front.index(result.chosen))
        for copy in self.copies:
            shutil.copyfile(folder / copy.name, copy.path)
        if self.log:
            with self.log.open("a", encoding="utf-8", errors="backslashreplace") as log:
                log.write(report)
        return newest.publish(folder, lambda path: is_among(path, self.inputs))


def is_among(path: str | Path, inputs: Iterable[str]) -> bool:
    """Whether it is one of these files, under any name. "-" is the file behind standard input."""
    try:
        return any(Path(path).samefile("/dev/stdin" if name == "-" else name) for name in inputs)
    except OSError:
        return False
