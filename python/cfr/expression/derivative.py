"""Symbolic differentiation."""

import math

from cfr import _core
from cfr.errors import InputError
from cfr.expression.nodes import Nodes
from cfr.expression.parsing import expand
from cfr.expression.walk import walk

# Each operator's derivative by each of its operands, x and y, times that operand's own, z.
# At a kink or a jump it is 0.
_CHAIN_RULES: dict[str, tuple[str, ...]] = {
    "add": ("z", "z"),
    "sub": ("z", "-z"),
    "mul": ("z*y", "x*z"),
    "div": ("z/y", "-(x*z/square(y))"),
    "div0": ("div0(z, y)", "-div0(x*z, square(y))"),
    "pow": ("y*x^(y - 1)*z", "x^y*log(x)*z"),
    "neg": ("-z",),
    "square": ("2*x*z",),
    "sqrt": ("z/(2*sqrt(x))",),
    "exp": ("exp(x)*z",),
    "log": ("z/x",),
    "sin": ("cos(x)*z",),
    "cos": ("-(sin(x)*z)",),
    "tanh": ("(1 - square(tanh(x)))*z",),
    "abs": ("div0(x, abs(x))*z",),
    "asin": ("z/sqrt(1 - square(x))",),
    "acos": ("-(z/sqrt(1 - square(x)))",),
    "atan": ("z/(1 + square(x))",),
    "floor": ("",),
    "ceil": ("",),
    "round": ("",),
}

_MOST_NODES = 500_000

_Pair = tuple[Nodes, Nodes]
"""A subtree and its derivative, which has no nodes if it is 0."""


class _Differentiator:
    def __init__(self, column: int) -> None:
        self.column = column

    def constant(self, value: float) -> _Pair:
        return [("constant", value)], []

    def variable(self, column: int) -> _Pair:
        return [("variable", column)], [("constant", 1.0)] if column == self.column else []

    def apply(self, operator: str, *operands: _Pair) -> _Pair:
        values = [value for value, _ in operands]
        total: Nodes = []
        for rule, (_, slope) in zip(_CHAIN_RULES[operator], operands, strict=True):
            is_flat = operator == "pow" and [("constant", 0)] in values  # 0^y or x^0
            if rule and slope and not is_flat:
                term = expand(rule, values[0], values[-1], slope)
                total = [*total, *term, ("add", 0)] if total else term
        if len(total) > _MOST_NODES:
            raise InputError(f"the derivative would pass the limit of {_MOST_NODES:,} nodes")
        # In place, since copying a long sum at each term would take quadratic time.
        values[0] += [*(node for value in values[1:] for node in value), (operator, 0)]
        return values[0], total


def derivative(expression: _core.Expression, column: int) -> _core.Expression:
    _, slope = walk(expression, _Differentiator(column))
    plain = _core.Expression(slope or [("constant", 0.0)])
    simple, _ = _core.simplify(plain)
    # Folding constants can overflow where the formula as written doesn't.
    return simple if all(math.isfinite(number) for _, number in simple.nodes) else plain
