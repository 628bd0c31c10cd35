"""No option is accepted and then ignored."""

from functools import cache

import numpy as np
import pytest
from engine_kit import CLASSICS, METHODS, brief

import cfr

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 4, (60, 3))
Y = np.sin(2 * X[:, 0]) * X[:, 1] + X[:, 0] / X[:, 2] + 0.05 * RNG.normal(size=60)
VALUES = {
    "beam_width": 1,
    "breadth": 3,
    "effort": 1e-5,
    "factors": "input,sqrt",
    "folds": 2,
    "forbid": "mul:sin,add:mul",
    "grammar": "polynomial",
    "listing": True,
    "loss": lambda y, f: abs(y - f),
    "max_depth": 1,
    "max_length": 9,
    "max_size": 5,
    "nesting": 2,
    "noise_sigma": 2,
    "objective": "abserr",
    "operators": "add,mul,sin",
    "preset": "classic",
    "rounds": 2,
    "runs": 2,
    "search": "exhaustive",
    "seed": 5,
    "start": "x0/x2 + x1",
    "statistics": True,
    "template": "f(x0)*x1 + g(x0, x2)",
    "time_limit": 1e-6,
    "generations": 2,
    "iterations": 300,
}
# These must leave the result alone, or show only in a long run.
NEUTRAL = {"threads", "serial", "cluster", "checkpoint", "checkpoint_every", "memory_limit"}
# The tests of each method try these, under both presets.
OWN = {
    *["population", "tournament", "crossover_chance", "mutation_chance", "elitism", "exploration"],
    *["depth", "mutation_rate", "delta", "reset", "local_search_every", "nelder_mead", "window"],
    *["local_search_rows", "contiguous", "parameter_counts", "init", "regression_chance", "type"],
    *["incremental_depth", "meta_feature", "base", "integer_only", "integer_terms", "origin"],
    *["normalisation", "leave_one_out"],
}
REFUSED = {
    "classic cfr": {"breadth"},
    "classic gp": {"breadth", "start", "template", "rounds"},
    "classic mcts": {"breadth", "start", "nesting", "rounds"},
}
PAIRS = [
    (method, name)
    for method in METHODS + CLASSICS
    for name in brief(method).settings.options
    if name not in NEUTRAL | OWN and not (method in CLASSICS and name == "preset")
]


@cache
def trace(method, **options):
    result = brief(method, **options).fit(X, Y)
    records = result.generations, result.listing, result.folds
    return result.evaluations, result.front, list(map(len, records))


@pytest.mark.parametrize(("method", "name"), PAIRS)
def test_an_option_changes_the_run_or_is_refused(method, name):
    option = {name: VALUES[name]}
    if name in REFUSED.get(method, ()):
        with pytest.raises(cfr.InputError, match=f"{name}.* needs the default preset"):
            brief(method, **option)
    else:
        assert trace(method, **option) != trace(method)


def test_each_level_of_nesting_is_another_search():
    assert len({trace("mcts", nesting=level)[0] for level in range(4)}) == 4
