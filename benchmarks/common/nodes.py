"""Formulas as lists of nodes in postfix order, evaluated and refitted without our own code."""

import json
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import scipy.optimize
import scipy.special

import cfr

Nodes = list[tuple[str, float]]

_FUNCTIONS = {"sub": np.subtract, "mul": np.multiply, "div": np.divide, "neg": np.negative}
_FUNCTIONS |= {"round": np.rint, "min": np.minimum, "max": np.maximum, "erf": scipy.special.erf}


def _function(name: str) -> Callable[..., np.ndarray]:
    if name == "step":
        return lambda values: np.heaviside(values, 1)
    return _FUNCTIONS.get(name) or getattr(np, name)


def arity(name: str) -> int:
    return 0 if name in ("constant", "variable") else getattr(_function(name), "nin", 1)


def nodes_of(model: cfr.Model) -> Nodes:
    """From a model file, since that is where every build makes them public."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        model.save(path)
        (saved,) = json.loads(path.read_text("utf-8"))["models"]
    return [(name, float(value[0]) if value else 0.0) for name, *value in saved["expression"]]


@np.errstate(all="ignore")
def evaluate(nodes: Nodes, X: np.ndarray) -> np.ndarray:
    """In the precision of X."""
    stack = []
    for name, value in nodes:
        if operands := arity(name):
            stack[-operands:] = [_function(name)(*stack[-operands:])]
        else:
            stack.append(X.dtype.type(value) if name == "constant" else X[:, int(value)])
    return np.broadcast_to(stack[0], len(X))


def free_constants(nodes: Nodes) -> list[int]:
    """An exponent that is a multiple of a half is structure, as it is in `square` and `sqrt`."""

    def is_structure(i: int, value: float) -> bool:
        parent = next((name for name, _ in nodes[i + 1 :] if name != "neg"), None)
        return parent == "pow" and value % 0.5 == 0

    return [
        i
        for i, (name, value) in enumerate(nodes)
        if name == "constant" and not is_structure(i, value)
    ]


def scaled(nodes: Nodes, places: list[int], factors: Iterable[float]) -> Nodes:
    factor_at = dict(zip(places, factors, strict=True))
    return [(name, value * factor_at.get(i, 1)) for i, (name, value) in enumerate(nodes)]


def bounded(errors: np.ndarray) -> np.ndarray:
    """Relative errors that are large but finite where a formula fails, so that a fit can go on."""
    return np.nan_to_num(errors, nan=1e3).clip(-1e3, 1e3)


def best_factors(errors: Callable[[np.ndarray], np.ndarray], count: int) -> np.ndarray:
    """Fitting a factor for each constant lets the finite differences suit any size."""
    if count == 0:
        return np.ones(0)
    ones = np.ones(count)
    return scipy.optimize.least_squares(errors, ones, jac="3-point", xtol=1e-15, gtol=1e-15).x


def refitted(nodes: Nodes, errors: Callable[[Nodes], np.ndarray]) -> Nodes:
    free = free_constants(nodes)
    factors = best_factors(lambda each: errors(scaled(nodes, free, each)), len(free))
    return scaled(nodes, free, factors)
