"""The one walk over an expression. It doesn't recurse, so a tree may be of any depth."""

from collections.abc import Callable
from typing import Protocol

from cfr import _core
from cfr.expression.nodes import Nodes


class Builder[T](Protocol):
    """Makes something of each node from what it made of the node's operands."""

    def constant(self, value: float) -> T: ...
    def variable(self, column: int) -> T: ...
    def apply(self, operator: str, *operands: T) -> T: ...


def written_nodes(expression: _core.Expression) -> Nodes:
    """Its nodes, in which a div0 by a constant other than 0 is a plain division."""
    nodes = expression.nodes
    for index, (kind, number) in enumerate(nodes[:-1]):
        if kind == "constant" and number != 0 and nodes[index + 1][0] == "div0":
            nodes[index + 1] = ("div", 0)
    return nodes


def walk[T](expression: _core.Expression, builder: Builder[T]) -> T:
    stack: list[T] = []
    for kind, number in written_nodes(expression):
        if kind == "constant":
            stack.append(builder.constant(number))
        elif kind == "variable":
            stack.append(builder.variable(int(number)))
        else:
            arity = _core.OPERATORS[kind]
            stack[-arity:] = [builder.apply(kind, *stack[-arity:])]
    return stack[0]


def nesting(expression: _core.Expression, counts: Callable[[str], bool]) -> int:
    """The most operators that count on any path from the root."""
    depths: list[int] = []
    for kind, _ in expression.nodes:
        first = len(depths) - _core.OPERATORS[kind]
        depths[first:] = [max(depths[first:]) + counts(kind) if depths[first:] else 0]
    return depths[0]
