"""The kinds of value that an option can have. Each reads Python values and command-line text."""

import math
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np


class Kind(Protocol):
    @property
    def metavar(self) -> str:
        """What stands for the value in the command line's help."""

    @property
    def expects(self) -> str:
        """What is allowed, to follow "must be"."""

    def read(self, value: Any) -> Any:
        """The value in its standard form. Raises ValueError or TypeError if it isn't allowed."""


@dataclass(frozen=True)
class Integer:
    low: int
    high: int = 2**62
    metavar = "N"

    @property
    def expects(self) -> str:
        return f"a whole number from {self.low}" + (
            f" to {self.high:,}" if self.high < 2**62 else ""
        )

    def read(self, value: Any) -> int:
        if isinstance(value, bool) or not isinstance(value, str | numbers.Integral):
            raise TypeError
        if not self.low <= int(value) <= self.high:
            raise ValueError
        return int(value)


@dataclass(frozen=True)
class Real:
    low: float = -math.inf
    high: float = math.inf
    above: bool = False
    """Whether `low` itself is excluded."""
    metavar = "X"

    @property
    def expects(self) -> str:
        start = f" {'above' if self.above else 'from'} {self.low:g}" if self.low > -math.inf else ""
        end = f" {'up to' if self.above else 'to'} {self.high:g}" if self.high < math.inf else ""
        return f"a number{start}{end}"

    def read(self, value: Any) -> float:
        number = float(value)
        inside = self.low <= number <= self.high and not (self.above and number == self.low)
        if isinstance(value, bool) or not inside or not math.isfinite(number):
            raise ValueError
        return number


@dataclass(frozen=True)
class Boolean:
    """On the command line the bare flag means true."""

    expects: str = "true or false"
    metavar = "BOOL"

    def read(self, value: Any) -> bool:
        if isinstance(value, bool | np.bool_):
            return bool(value)
        return ("false", "true", "0", "1").index(str(value).lower()) % 2 == 1


@dataclass(frozen=True)
class Choice:
    names: tuple[str, ...]
    aliases: Mapping[str, str] = field(default_factory=dict)
    metavar = "NAME"

    @property
    def expects(self) -> str:
        return f"one of {', '.join(self.names)}"

    def read(self, value: Any) -> str:
        return self.names[self.names.index(self.aliases.get(str(value), value))]


def numbered(*names: str) -> Choice:
    """A choice that also goes by its position, from 0."""
    return Choice(names, {str(number): name for number, name in enumerate(names)})


@dataclass(frozen=True)
class ListOf:
    """A sequence, or text with separators."""

    kind: Kind
    separator: str = ","
    count: int | None = None
    metavar = "LIST"

    @property
    def expects(self) -> str:
        return (
            f"{self.count or 'some'} values joined by '{self.separator}', each {self.kind.expects}"
        )

    def read(self, value: str | Iterable[Any]) -> tuple[Any, ...]:
        parts = map(str.strip, value.split(self.separator)) if isinstance(value, str) else value
        values = tuple(map(self.kind.read, parts))
        if not values or len(values) != (self.count or len(values)):
            raise ValueError
        return values


class Custom(NamedTuple):
    """A kind that is only a function. For an engine to be pickled, that can't be a lambda."""

    expects: str
    read: Callable[[Any], Any]
    metavar: str = "TEXT"


def read_function(value: Any) -> Any:
    if not callable(value):
        raise TypeError
    return value


def read_text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise TypeError
    return value


def read_path(value: Any) -> str:
    if not os.fsdecode(value):
        raise ValueError
    return os.fsdecode(value)
