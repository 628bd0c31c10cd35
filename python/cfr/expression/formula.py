"""An expression with the names of its inputs and its target: all that an export needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from cfr import _core
from cfr.errors import InputError
from cfr.expression.names import safe_names
from cfr.expression.nodes import columns_in


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Formula:
    expression: _core.Expression
    names: tuple[str, ...]
    target: str
    used: tuple[int, ...] = field(init=False)
    """The columns that the formula reads, in order, as indices into `names`."""

    def __init__(
        self, expression: _core.Expression, names: Sequence[str], target: str = "y"
    ) -> None:
        names = tuple(map(str, names))
        used = sorted(set(columns_in(expression)))
        if len(set(names)) < len(names):
            raise InputError("the names of a model's inputs must differ from each other")
        if used and used[-1] >= len(names):
            raise InputError(f"the formula uses input {used[-1]}, which has no name")
        vars(self).update(expression=expression, names=names, target=str(target), used=tuple(used))

    @property
    def size(self) -> int:
        """The number of nodes in the printed tree."""
        return len(self.expression)

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """Each input's name in formulas: its own, unless that is unsafe there."""
        return safe_names(self.names)

    @property
    def legend(self) -> dict[str, str]:
        """The column name of each symbol that differs from it."""
        pairs = zip(self.symbols, self.names, strict=True)
        return {symbol: name for symbol, name in pairs if symbol != name}
