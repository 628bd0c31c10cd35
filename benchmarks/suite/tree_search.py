"""Monte Carlo tree search: recovery, mcts-regressor's examples, and speed beside a Python loop."""

import math
import random
import time
from pathlib import Path

import numpy as np

import cfr
from common.measuring import Figures, Measures, in_parallel
from common.protocol import column, find
from common.recovery import Law, read_laws
from suite.laws import recover

SEEDS = (100, 101, 102)
FIVE = tuple(f"x{i}" for i in range(5))
SQUARES = " + ".join(f"({x} - 3)**2" for x in FIVE)
EXAMPLES = (
    Law("Pagie-1", "1/(1 + x**-4) + 1/(1 + y**-4)", ("x", "y"), (-5, -5), (5, 5)),
    Law("Korns-12", "2 - 2.1*cos(9.8*x)*sin(1.3*y)", ("x", "y"), (-1, -1), (1, 1)),
    Law("Vladislavleva-4", f"10/(5 + {SQUARES})", FIVE, (0.05,) * 5, (6.05,) * 5),
    Law("Nguyen-7", "log(x + 1) + log(x**2 + 1)", ("x",), (0,), (2,)),
)


def nguyen(folder: Path) -> Figures:
    laws, options = read_laws(find(folder, "nguyen")), {"method": "mcts", "time_limit": 5}
    runs = in_parallel(recover, [(law, 0, seed, options) for seed in SEEDS for law in laws])
    by_seed = column(runs, "recovered").reshape(len(SEEDS), -1).sum(axis=1)
    return {"laws": len(laws), "recovered": by_seed}


def _example(law: Law | None, seed: int) -> Measures:
    """Without a law, the harmonic numbers."""
    rng = np.random.default_rng(seed)
    x = np.arange(1.0, 1001)
    train, test = (law.draw(rng), law.draw(rng)) if law else [(x, np.cumsum(1 / x))] * 2
    enough = 1e-4 * np.var(train[1])
    engine = cfr.Engine("mcts", objective="mse", time_limit=30, threads=1, seed=seed)
    result = engine.fit(*train, progress=lambda at: not at.loss < enough)
    r2 = 1 - np.mean((result.model.predict(test[0]) - test[1]) ** 2) / np.var(test[1])
    return {"r2": r2, "seconds": result.seconds}


def mcts_examples(_: Path) -> Figures:
    """How long each takes to reach an R² of 0.9999, with at most 30 s."""
    laws = (*EXAMPLES, None)
    runs = in_parallel(_example, [(law, seed) for law in laws for seed in SEEDS])
    print(*runs, sep="\n")
    seconds = column(runs, "seconds").reshape(len(laws), -1)
    slowest = int(seconds.sum(axis=1).argmax())
    return {
        "slowest": laws[slowest].name if laws[slowest] else "the harmonic numbers",
        "its_seconds": np.sort(seconds[slowest]),
        "other_seconds": np.delete(seconds, slowest, axis=0).max(),
    }


OPERATORS = {np.add: 2, np.subtract: 2, np.multiply: 2, np.divide: 2, np.power: 2}
OPERATORS |= {np.cos: 1, np.sin: 1, np.log: 1}


def plain_uct(x: np.ndarray, y: np.ndarray, iterations: int, most_tokens: int = 7) -> None:
    """The classic preset's loop. A node is its visits, total reward, children and untried moves."""
    tokens = [*OPERATORS.items(), (0.0, 0), (1.0, 0), (2.0, 0), (x, 0)]
    fitting = [[token for token in tokens if token[1] <= spare] for spare in range(3)]

    def moves(length: int, missing: int) -> list:
        return fitting[min(most_tokens - length - missing, 2)] if missing else []

    root = [0, 0.0, [], list(moves(0, 1))]
    for _ in range(iterations):
        node, path, line, missing = root, [root], [], 1
        while missing and (node is root or node[0]):
            if node[3]:
                token = node[3].pop(random.randrange(len(node[3])))
                child = [0, 0.0, [], list(moves(len(line) + 1, missing + token[1] - 1))]
                node[2].append((token, child))
            else:
                log = 2 * math.log(node[0])
                token, child = max(
                    node[2], key=lambda e: e[1][1] / e[1][0] + math.sqrt(log / e[1][0])
                )
            node, missing = child, missing + token[1] - 1
            line.append(token)
            path.append(node)
        while missing:
            line.append(random.choice(moves(len(line), missing)))
            missing += line[-1][1] - 1
        stack = []
        for token, arity in reversed(line):
            stack.append(token(*(stack.pop() for _ in range(arity))) if arity else token)
        error = np.mean((stack[0] - y) ** 2)
        reward = 1 / (1 + error) if error < math.inf else 0.0
        for node in path:
            node[0] += 1
            node[1] += reward


def mcts_speed(_: Path) -> Figures:
    x = np.random.default_rng(0).uniform(-10, 10, 50)
    y = x**2 + 2 * x + 4.1
    start = time.process_time()
    with np.errstate(all="ignore"):
        plain_uct(x, y, 50_000)
    plain = 50_000 / (time.process_time() - start)
    results = [cfr.Engine("mcts", preset="classic", seed=seed).fit(x, y) for seed in range(5)]
    rate = np.median([result.visited / result.seconds for result in results])
    return {"rate": rate, "speed": rate / plain}


SECTIONS = (nguyen, mcts_examples, mcts_speed)
