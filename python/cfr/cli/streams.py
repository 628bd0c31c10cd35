"""Results go to standard output, and all else to standard error."""

import io
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from cfr.errors import SearchWarning

MISTAKE = 2
INTERRUPTED = 130
TERMINATED = 143


def escape_what_cannot_be_encoded() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def show(text: str) -> None:
    _write(sys.stdout, text)


def tell(line: str) -> None:
    _write(sys.stderr, f"{line}\n")


def notify(notices: Iterable[str]) -> None:
    _write(sys.stderr, notice_lines(notices))


def notice_lines(notices: Iterable[str]) -> str:
    return "".join(f"Notice: {notice}\n" for notice in notices)


@contextmanager
def warnings_as_notices() -> Iterator[None]:
    with warnings.catch_warnings(action="always", category=SearchWarning):
        warnings.showwarning = lambda message, *_, **__: notify([str(message)])
        yield


def _write(stream: TextIO, text: str) -> None:
    try:
        print(text, end="", file=stream, flush=True)
    except BrokenPipeError:
        # A reader such as `head` has seen enough. The run goes on, to save its files.
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
