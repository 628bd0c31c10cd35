"""Ctrl-C, and a scheduler's request to end a job. Only the main thread gets signals."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def _interrupt() -> None:
    raise KeyboardInterrupt


class Sigterm:
    """A handler that remembers whether the signal came."""

    def __init__(self) -> None:
        self.received = False
        self.react: Callable[[], None] = _interrupt

    def __call__(self, *_: object) -> None:
        self.received = True
        self.react()


@contextmanager
def sigterm_as_ctrl_c() -> Iterator[Sigterm]:
    """A handler that the program has set itself stays. Nested uses share the outermost's."""
    current = _handler_of(signal.SIGTERM)
    sigterm = current if isinstance(current, Sigterm) else Sigterm()
    with _handling(signal.SIGTERM, sigterm, (signal.SIG_DFL, signal.default_int_handler)):
        yield sigterm


@contextmanager
def interruptions_calling(request: Callable[[], None]) -> Iterator[None]:
    """Ctrl-C and SIGTERM as a request, which can't strike in the middle of the bookkeeping.

    A second Ctrl-C raises KeyboardInterrupt as usual.
    """

    def on_ctrl_c(*_: object) -> None:
        request()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with (
        sigterm_as_ctrl_c() as sigterm,
        _handling(signal.SIGINT, on_ctrl_c, (signal.default_int_handler,)),
    ):
        before, sigterm.react = sigterm.react, request
        try:
            yield
        finally:
            sigterm.react = before


def _handler_of(number: int) -> object:
    """None in any thread but the main one."""
    is_main = threading.current_thread() is threading.main_thread()
    return signal.getsignal(number) if is_main else None


@contextmanager
def _handling(
    number: int, handler: Callable[..., None], in_place_of: tuple[object, ...]
) -> Iterator[None]:
    if _handler_of(number) not in in_place_of:
        yield
        return
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)
