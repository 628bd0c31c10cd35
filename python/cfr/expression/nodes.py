"""Questions and rewrites on an expression's postfix nodes, so that higher layers need none."""

from collections.abc import Callable, Iterable, Mapping

from cfr import _core
from cfr._core import Expression

Node = tuple[str, float]
"""An operator's name, "constant" with its value, or "variable" with its column."""
Nodes = list[Node]


def columns_in(expression: Expression) -> list[int]:
    """Once for each use."""
    return [int(column) for kind, column in expression.nodes if kind == "variable"]


def operators_in(expression: Expression) -> set[str]:
    return {kind for kind, _ in expression.nodes if _core.OPERATORS[kind]}


def constants_in(nodes: Nodes) -> list[int]:
    """Their places."""
    return [place for place, (kind, _) in enumerate(nodes) if kind == "constant"]


def subtree_starts(nodes: Nodes) -> list[int]:
    """For each node, the place of the first node of the subtree that it ends."""
    starts: list[int] = []
    for start, (kind, _) in enumerate(nodes):
        for _ in range(_core.OPERATORS[kind]):
            start = starts[start - 1]
        starts.append(start)
    return starts


def terms_of(nodes: Nodes) -> list[tuple[slice, bool]]:
    """Where each term of the outermost sum stands, from the left, and whether it is subtracted."""
    starts, terms, pending = subtree_starts(nodes), [], [(len(nodes) - 1, False)]
    while pending:
        root, is_negated = pending.pop()
        kind = nodes[root][0]
        if kind in ("add", "sub"):
            pending += [
                (root - 1, is_negated != (kind == "sub")),
                (starts[root - 1] - 1, is_negated),
            ]
        else:
            terms.append((slice(starts[root], root + 1), is_negated))
    return terms


def substituted(nodes: Iterable[Node], subtrees: Mapping[int, Nodes]) -> Nodes:
    """With these subtrees in place of the variables of these columns."""
    whole: Nodes = []
    for kind, number in nodes:
        is_replaced = kind == "variable" and number in subtrees
        whole += subtrees[int(number)] if is_replaced else [(kind, number)]
    return whole


def renumbered(nodes: Iterable[Node], columns: Mapping[int, int]) -> Nodes:
    return substituted(nodes, {old: [("variable", new)] for old, new in columns.items()})


def with_constants(expression: Expression, change: Callable[[float], float]) -> Expression:
    nodes = expression.nodes
    return Expression([(kind, change(x) if kind == "constant" else x) for kind, x in nodes])


def with_squares(expression: Expression) -> Expression:
    """The parser reads x^2 as a power."""
    nodes: list[tuple[Node, bool]] = []
    fixed = set(expression.fixed)
    for place, node in enumerate(expression.nodes):
        if node[0] == "pow" and nodes[-1][0] == ("constant", 2.0):
            nodes[-1] = ("square", 0.0), False
        else:
            nodes.append((node, place in fixed))
    kept = [place for place, (_, is_fixed) in enumerate(nodes) if is_fixed]
    return Expression([node for node, _ in nodes], kept)
