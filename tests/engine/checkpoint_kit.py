"""A table, and a run of each kind that has a state of its own."""

import numpy as np

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 4, (150, 3))
Y = np.abs(X[:, 0] / X[:, 1] - 1) * X[:, 2] + 0.02 * RNG.normal(size=150)
RUNS = {
    "cfr": ("cfr", {"generations": 250}),
    "classic cfr": ("cfr", {"preset": "classic", "generations": 60}),
    "deepening": ("cfr", {"incremental_depth": True, "depth": 3, "generations": 150}),
    "other units": ("cfr", {"normalisation": "min-max", "generations": 250}),
    "gp": ("gp", {"generations": 120}),
    "classic gp": (
        "gp",
        {"preset": "classic", "generations": 1_000, "max_size": 30, "statistics": True},
    ),
    "template": ("gp", {"template": "x2*f(x0, x1) + g(x0)", "generations": 10}),
    "beam": ("grammar", {"effort": 0.4}),
    "exhaustive": ("grammar", {"search": "exhaustive", "max_length": 17}),
    "mcts": ("mcts", {"effort": 0.3}),
    "classic mcts": ("mcts", {"preset": "classic", "iterations": 400_000}),
    "auto": ("auto", {"effort": 0.5}),
}


def stop_after(steps):
    return lambda at: at.step < steps
