"""Ctrl-C and SIGTERM as a request, which can't strike in the middle of the bookkeeping."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cfr.signals import sigterm_as_ctrl_c


@contextmanager
def interruptions_calling(request: Callable[[], None]) -> Iterator[None]:
    """A second Ctrl-C raises KeyboardInterrupt as usual. A program's own handlers stay."""

    def handle(number: int, _: object) -> None:
        request()
        if number == signal.SIGINT:
            signal.signal(number, signal.default_int_handler)

    is_main = threading.current_thread() is threading.main_thread()
    with sigterm_as_ctrl_c():
        ours = [
            number
            for number in (signal.SIGINT, signal.SIGTERM)
            if is_main and signal.getsignal(number) is signal.default_int_handler
        ]
        for number in ours:
            signal.signal(number, handle)
        try:
            yield
        finally:
            for number in ours:
                signal.signal(number, signal.default_int_handler)
