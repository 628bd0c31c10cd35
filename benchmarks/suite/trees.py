"""Evaluating random trees and fitting their constants, beside Operon, in single precision.

The package offers neither by itself, so ours are those of this checkout's sources, by trees.cpp.
"""

import time
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from common.compiling import compiled
from common.measuring import Figures, least_seconds
from common.nodes import Nodes, evaluate
from common.protocol import OPERON_SYMBOLS

INPUTS = 5
NODES = 30
ITERATIONS = 10
# For each number of rows, how many trees are evaluated and how many are fitted.
SIZES = {100: (200, 200), 1_000: (200, 100), 100_000: (40, 15)}


class Contest:
    """The same rows for both programs. Every number in them is exact in single precision."""

    def __init__(self, rows: int, core: ModuleType, operon: ModuleType) -> None:
        self.core, self.operon = core, operon
        X = np.random.default_rng(rows).uniform(0.5, 2, (rows, INPUTS))
        y = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) - X[:, 3] / X[:, 4]
        # Kept, since Operon's dataset may be only a view of it.
        self.single = single = np.asfortranarray(np.column_stack([X, y]), dtype=np.float32)
        self.X, self.y = single[:, :-1].astype(float), single[:, -1].astype(float)
        self.rows = core.Rows(self.X, self.y)

        self.names = {
            getattr(operon.NodeType, name.title()): name for name in OPERON_SYMBOLS.split(",")
        }
        self.dataset, self.range = operon.Dataset(single), operon.Range(0, rows)
        *inputs, target = sorted(self.dataset.Variables, key=lambda variable: variable.Index)
        self.hashes = [variable.Hash for variable in inputs]
        self.dispatch = operon.DispatchTable()
        self.problem = operon.Problem(self.dataset)
        self.problem.TrainingRange = self.range
        self.problem.Target = target
        self.problem.InputHashes = self.hashes
        self.problem.ConfigurePrimitiveSet(sum(map(int, self.names)))

    def translated(self, tree: Any) -> Nodes:
        """Operon's variables carry a weight, and its first operand is the nearest to its parent."""
        stack: list[Nodes] = []
        for node in tree.Nodes:
            if node.IsConstant:
                stack.append([("constant", node.Value)])
            elif node.IsVariable:
                column = self.hashes.index(node.HashValue)
                stack.append([("constant", node.Value), ("variable", column), ("mul", 0)])
            else:
                operands = [part for _ in range(node.Arity) for part in stack.pop()]
                stack.append([*operands, (self.names[node.Type], 0)])
        return stack[0]

    def random_trees(self, count: int) -> list[Any]:
        """Those with moderate values on all rows, which NumPy can work out in single precision."""
        symbols = self.problem.PrimitiveSet  # a copy, which the creator doesn't keep alive
        creator = self.operon.BalancedTreeCreator(symbols, self.hashes, 0.0)
        stream, rng = self.operon.RandomGenerator(1), np.random.default_rng(1)
        trees: list[Any] = []
        while len(trees) < count:
            tree = creator(stream, NODES, 1, 100)
            tree.SetCoefficients(rng.normal(1, 0.7, tree.CoefficientsCount).astype(np.float32))
            values, rough = (evaluate(self.translated(tree), X) for X in (self.X, self.single))
            is_moderate = np.all(np.abs(values) < 1e3) and np.std(values) > 1e-3
            if is_moderate and np.allclose(rough, values, 0.01, 0.01):
                trees.append(tree)
        return trees

    def evaluating(self, trees: Sequence[Any]) -> float:
        """Operon's time, by the faster of its two ways, over ours."""
        operon, dispatch, dataset, rows = self.operon, self.dispatch, self.dataset, self.range
        own = [self.core.Tree(self.translated(tree)) for tree in trees]
        for tree, ours in zip(trees, own, strict=True):
            exact = evaluate(ours.nodes(), self.X)
            both = np.array(
                [self.rows.evaluate(ours), operon.Evaluate(dispatch, tree, dataset, rows)]
            )
            errors = np.median(np.abs(both - exact), axis=1) / np.median(np.abs(exact))
            if not (errors < 0.05).all():
                raise SystemExit(f"The values disagree: our error and Operon's are {errors}")
        out = np.empty(len(trees) * len(self.y), dtype=np.float32)

        # Values are dropped at once, so that neither side is timed on fetching fresh memory.
        def by_us() -> None:
            for tree in own:
                self.rows.evaluate(tree)

        def one_by_one() -> None:
            for tree in trees:
                operon.Evaluate(dispatch, tree, dataset, rows)

        calls = by_us, one_by_one, lambda: operon.EvaluateTrees(trees, dataset, rows, out, 1)
        seconds, *theirs = least_seconds(calls, turns=15, timer=time.process_time)
        return min(theirs) / seconds

    def fitting(self, trees: Sequence[Any]) -> Figures:
        """Operon's time over ours, and the median of our loss over its."""
        operon = self.operon
        method = operon.LMOptimizer(self.dispatch, self.problem, ITERATIONS, len(self.y))
        optimise, stream = operon.CoefficientOptimizer(method), operon.RandomGenerator(1)
        own = [self.core.Tree(self.translated(tree)) for tree in trees]

        def by_us() -> list[Any]:
            return [self.rows.fit(tree, ITERATIONS) for tree in own]

        def by_operon() -> list[Any]:
            return [optimise(stream, tree)[0] for tree in trees]

        def loss(nodes: Nodes) -> float:
            return np.nan_to_num(np.mean((evaluate(nodes, self.X) - self.y) ** 2), nan=np.inf)

        ours, theirs = least_seconds((by_us, by_operon), turns=3, timer=time.process_time)
        pairs = zip(by_us(), by_operon(), strict=True)
        losses = [loss(our.nodes()) / loss(self.translated(their)) for our, their in pairs]
        return {"fitting": theirs / ours, "loss": np.median(losses)}


def trees(_: Path) -> Figures:
    import pyoperon

    core, table = compiled(Path(__file__).with_suffix(".cpp"), "tree_core"), []
    for rows, (evaluated, fitted) in SIZES.items():
        contest = Contest(rows, core, pyoperon)
        drawn = contest.random_trees(evaluated)
        speed = contest.evaluating(drawn)
        table.append({"rows": rows, "evaluating": speed} | contest.fitting(drawn[:fitted]))
    return {"table": table}


SECTIONS = (trees,)
