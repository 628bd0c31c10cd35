"""The one walk over an expression. It doesn't recurse, so a tree may be of any depth."""

from typing import Protocol, TypeVar

from cfr import _core

T = TypeVar("T")


class Builder(Protocol[T]):
    """Makes something of each node from what it made of the node's operands."""

    def constant(self, value: float) -> T: ...
    def variable(self, column: int) -> T: ...
    def apply(self, operator: str, *operands: T) -> T: ...


def walk(expression: _core.Expression, builder: Builder[T]) -> T:
    stack: list[T] = []
    for kind, number in expression.nodes:
        if kind == "constant":
            stack.append(builder.constant(number))
        elif kind == "variable":
            stack.append(builder.variable(int(number)))
        else:
            arity = _core.OPERATORS[kind]
            stack[-arity:] = [builder.apply(kind, *stack[-arity:])]
    return stack[0]
