"""The options that say what a tree may be made of."""

from collections.abc import Iterable
from typing import Any

from cfr import _core
from cfr.options import common, starts
from cfr.options.kinds import Choice, Custom, Integer, ListOf
from cfr.options.option import Option, Settings

_OPERATOR = Choice(
    tuple(_core.SEARCHABLE_OPERATORS),
    {"+": "add", "-": "sub", "*": "mul", "/": "div", "^": "pow", "**": "pow"}
    | {"sen": "sin", "ln": "log"},
)


def _read_nestings(value: str | Iterable[Any]) -> tuple[tuple[str, ...], ...]:
    pairs = value.split(",") if isinstance(value, str) else value
    return tuple(map(ListOf(_OPERATOR, ":", 2).read, pairs))


_NESTINGS = Custom(
    "pairs of operators such as sin:sin,exp:log, the outer one first", _read_nestings
)
OPERATORS = Option(
    "operators",
    "--operators",
    ListOf(_OPERATOR),
    ("add", "sub", "mul", "div", "square", "sqrt", "exp", "log", "sin", "cos", "tanh"),
    "what a formula may be made of; div0 is a division for which x/0 is 0",
)
MAX_SIZE = Option("max_size", "--max-size", Integer(1, 10_000), 60, "the most nodes in a formula")
MAX_DEPTH = Option(
    "max_depth", "--max-depth", Integer(1, 200), 200, "the most operators above a leaf"
)
FORBID = Option(
    "forbid", "--forbid", _NESTINGS, None, "operators that must not stand inside others"
)


def check(settings: Settings) -> None:
    """All that the searches with these options share."""
    common.check(settings)
    starts.check(settings)
    for name in {name for pair in settings.forbid or () for name in pair} - set(settings.operators):
        settings.refuse(f"{{forbid}} names {name}, which is not among the {{operators}}")
