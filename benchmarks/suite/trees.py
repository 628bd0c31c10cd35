"""Evaluating random trees and fitting their constants, beside Operon, in single precision.

    python benchmarks/trees.py [--operators]

A ratio above 1 means that cfr is faster. Times are CPU times on one thread.
"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyoperon as operon

from cfr import _core
from common.measuring import least_seconds
from common.protocol import OPERON_SYMBOLS

INPUTS = 5
NODES = 30
ITERATIONS = 10
# For each number of rows, how many trees are evaluated and how many are fitted.
SIZES = {100: (200, 200), 1_000: (200, 100), 100_000: (40, 15)}
TYPES = {name: getattr(operon.NodeType, name.title()) for name in OPERON_SYMBOLS.split(",")}
NUMPY_NAMES = {"sub": "subtract", "mul": "multiply", "div": "divide"}

Calls = dict[str, Callable[[], Any]]


class Table:
    """The same rows for both programs. Every number in it is exact in single precision."""

    def __init__(self, rows: int) -> None:
        X = np.random.default_rng(rows).uniform(0.5, 2, (rows, INPUTS))
        y = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) - X[:, 3] / X[:, 4]
        # Kept, since Operon's dataset may be only a view of it.
        self.single = single = np.asfortranarray(np.column_stack([X, y]), dtype=np.float32)
        self.X, self.y = single[:, :-1].astype(float), single[:, -1].astype(float)

        self.dataset, self.range = operon.Dataset(single), operon.Range(0, rows)
        *inputs, target = sorted(self.dataset.Variables, key=lambda variable: variable.Index)
        self.hashes = [variable.Hash for variable in inputs]
        self.dispatch = operon.DispatchTable()
        self.problem = operon.Problem(self.dataset)
        self.problem.TrainingRange = self.range
        self.problem.Target = target
        self.problem.InputHashes = self.hashes
        self.problem.ConfigurePrimitiveSet(sum(map(int, TYPES.values())))

        box, nothing = _core.Box(self.X.min(axis=0), self.X.max(axis=0)), np.empty(0)
        scaling = _core.Scaling(self.X.mean(axis=0), self.X.std(axis=0), 0.0, 1.0)
        self.bench = _core.Workbench(_core.Data(self.X, self.y, nothing, nothing, box, scaling))

    def translated(self, tree: Any) -> _core.Expression:
        """Operon's variables carry a weight, and its first operand is the nearest to its parent."""
        names = {kind: name for name, kind in TYPES.items()}
        stack: list[list[tuple[str, float]]] = []
        for node in tree.Nodes:
            if node.IsConstant:
                stack.append([("constant", node.Value)])
            elif node.IsVariable:
                column = self.hashes.index(node.HashValue)
                stack.append([("constant", node.Value), ("variable", column), ("mul", 0)])
            else:
                operands = [part for _ in range(node.Arity) for part in stack.pop()]
                stack.append([*operands, (names[node.Type], 0)])
        return _core.Expression(stack[0])

    @np.errstate(all="ignore")
    def by_numpy(self, expression: _core.Expression, dtype: type = np.float64) -> Any:
        stack: list[Any] = []
        for kind, number in expression.nodes:
            if arity := _core.OPERATORS.get(kind):
                stack[-arity:] = [getattr(np, NUMPY_NAMES.get(kind, kind))(*stack[-arity:])]
            else:
                stack.append(dtype(number if kind == "constant" else self.X[:, int(number)]))
        return stack[0]

    def random_trees(self, count: int) -> list[Any]:
        """Those with moderate values on all rows, which NumPy can work out in single precision."""
        symbols = self.problem.PrimitiveSet  # a copy, which the creator doesn't keep alive
        creator = operon.BalancedTreeCreator(symbols, self.hashes, 0.0)
        stream, rng = operon.RandomGenerator(1), np.random.default_rng(1)
        trees: list[Any] = []
        while len(trees) < count:
            tree = creator(stream, NODES, 1, 100)
            tree.SetCoefficients(rng.normal(1, 0.7, tree.CoefficientsCount).astype(np.float32))
            expression = self.translated(tree)
            values = self.by_numpy(expression)
            is_moderate = np.all(np.abs(values) < 1e3) and np.std(values) > 1e-3
            if is_moderate and np.allclose(
                self.by_numpy(expression, np.float32), values, 0.01, 0.01
            ):
                trees.append(tree)
        return trees

    def evaluations(self, trees: Sequence[Any]) -> Calls:
        expressions, evaluate = list(map(self.translated, trees)), self.bench.evaluate
        out = np.empty(len(trees) * len(self.y), dtype=np.float32)
        dispatch, dataset, rows = self.dispatch, self.dataset, self.range

        # Values are dropped at once, so that neither side is timed on fetching fresh memory.
        def ours() -> None:
            for expression in expressions:
                evaluate(expression, True)

        def one_by_one() -> None:
            for tree in trees:
                operon.Evaluate(dispatch, tree, dataset, rows)

        together = partial(operon.EvaluateTrees, trees, dataset, rows, out, 1)
        return {"cfr": ours, "Evaluate": one_by_one, "EvaluateTrees": together}


def cpu_seconds(calls: Calls, turns: int) -> dict[str, float]:
    least = least_seconds(calls.values(), turns, timer=time.process_time)
    return dict(zip(calls, least, strict=True))


def speeds(table: Table, trees: Sequence[Any]) -> str:
    seconds = cpu_seconds(table.evaluations(trees), turns=15)
    ours, form = seconds.pop("cfr"), min(seconds, key=seconds.__getitem__)
    each = 1e6 / len(trees)
    return (
        f"{seconds[form] / ours:5.2f}x  cfr {ours * each:8.2f} µs a tree, "
        f"Operon {seconds[form] * each:8.2f} ({form})"
    )


def errors(table: Table, trees: Sequence[Any]) -> str:
    """Each tree's median error against NumPy in double, relative to its typical value."""
    found = []
    for tree in trees:
        expression = table.translated(tree)
        exact = table.by_numpy(expression)
        theirs = operon.Evaluate(table.dispatch, tree, table.dataset, table.range)
        both = np.array([table.bench.evaluate(expression, True), theirs])
        found.append(np.median(np.abs(both - exact), axis=1) / np.median(np.abs(exact)))
    median, worst = np.median(found, axis=0), np.max(found, axis=0)
    if not (worst < 0.05).all():
        raise SystemExit(f"the values disagree: the errors of cfr and Operon reach {worst}")
    return (
        f"error of the median tree: cfr {median[0]:.1e}, Operon {median[1]:.1e}; "
        f"of the worst: {worst[0]:.1e}, {worst[1]:.1e}"
    )


def fits(table: Table, trees: Sequence[Any]) -> Iterator[str]:
    method = operon.LMOptimizer(table.dispatch, table.problem, ITERATIONS, len(table.y))
    optimise, stream = operon.CoefficientOptimizer(method), operon.RandomGenerator(1)
    starts = list(map(table.translated, trees))
    theirs, summaries = zip(*(optimise(stream, tree) for tree in trees), strict=True)

    def losses(expressions: Any) -> Any:
        mse = [np.mean((table.by_numpy(each) - table.y) ** 2) for each in expressions]
        return np.nan_to_num(mse, nan=np.inf)

    def ours(counts: Sequence[int]) -> list[_core.Expression]:
        return [table.bench.fit(*pair, True) for pair in zip(starts, counts, strict=True)]

    # Operon's limit counts rejected steps too, so it takes fewer iterations than it is allowed.
    taken = [summary.JacobianEvaluations for summary in summaries]
    limits = {
        f"{ITERATIONS} allowed": [ITERATIONS] * len(trees),
        f"{np.mean(taken):.1f} taken": taken,
    }
    calls: Calls = {label: partial(ours, counts) for label, counts in limits.items()}
    calls["Operon"] = lambda: [optimise(stream, tree) for tree in trees]
    seconds = cpu_seconds(calls, turns=3)
    peer_losses, each = losses(map(table.translated, theirs)), 1e3 / len(trees)
    for label, counts in limits.items():
        ratios = losses(ours(counts)) / peer_losses
        own, peer = seconds[label] * each, seconds["Operon"] * each
        yield (
            f"{peer / own:5.2f}x  cfr {own:8.3f} ms a tree, "
            f"Operon {peer:8.3f} (iterations: {label})"
        )
        yield (
            f"{'':8}loss over Operon's: median {np.median(ratios):.3f}; lower by 1% in "
            f"{np.mean(ratios < 0.99):.0%} of trees, higher in {np.mean(ratios > 1.01):.0%}"
        )


def chain(table: Table, name: str) -> Any:
    """Ten uses of one operator on inputs, summed if it is unary."""

    def leaf(index: int) -> Any:
        node = operon.Node(TYPES["variable"], table.hashes[index % INPUTS])
        node.Value = 1.25
        return node

    operator, add = operon.Node(TYPES[name]), operon.Node(TYPES["add"])
    ending = [operator] if operator.Arity == 2 else [operator, add]
    nodes = [leaf(0), *(node for index in range(1, 11) for node in [leaf(index), *ending])]
    return operon.Tree(nodes).UpdateNodes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--operators", action="store_true", help="time each operator by itself")
    by_operator = parser.parse_args().operators
    for rows, (evaluated, fitted) in SIZES.items():
        table = Table(rows)
        print(f"{rows:,} rows")
        if by_operator:
            for name in filter(_core.OPERATORS.get, TYPES):
                print(f"  {name:9}{speeds(table, [chain(table, name)] * evaluated)}")
            continue
        trees = table.random_trees(evaluated)
        print(f"  evaluate {speeds(table, trees)}\n{'':19}{errors(table, trees)}")
        print("  fit      " + f"\n{'':11}".join(fits(table, trees[:fitted])))


if __name__ == "__main__":
    main()
