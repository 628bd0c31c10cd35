"""Text under construction, which knows how tightly it binds."""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple


class Precedence(IntEnum):
    """Precedence, loosest first."""

    SUM = auto()
    SIGNED = auto()  # a product, or anything tighter, that starts with a minus
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


class Phrase(NamedTuple):
    """A subtree's text. Parts are nested, not joined, which keeps a long formula's cost linear."""

    parts: tuple[str | Phrase, ...]
    level: Precedence = Precedence.ATOM
    # The sign of a leading constant is held apart, so that `a + -2*x` can become `a - 2*x`.
    negative: bool = False
    # Of a constant, and of arithmetic on constants in a notation that follows it.
    value: float | None = None

    @property
    def binding(self) -> Precedence:
        return min(self.level, Precedence.SIGNED) if self.negative else self.level

    def unsigned(self) -> Phrase:
        return Phrase(self.parts, self.level) if self.negative else self

    def pieces(self) -> Iterator[str]:
        """The text, piece by piece."""
        pending: list[str | Phrase] = [self]
        while pending:
            part = pending.pop()
            if isinstance(part, str):
                yield part
                continue
            if part.negative:
                yield "-"
            pending.extend(reversed(part.parts))
