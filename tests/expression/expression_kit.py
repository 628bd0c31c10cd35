"""Random trees, and their values by NumPy alone.

A tree is a float, an input's column as an int, or (operator, *operands).
"""

import os

import numpy as np
import scipy.special

from cfr import _core

INPUTS = 3
# For a longer hunt, CFR_FUZZ_SCALE=20 tries twenty times as many trees.
SCALE = int(os.environ.get("CFR_FUZZ_SCALE", "1"))
ARITIES = {name: arity for name, arity in _core.OPERATORS.items() if arity}
FUNCTIONS = {name: getattr(np, name, None) for name in ARITIES} | {
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "div0": lambda a, b: np.where(b == 0, 0.0, a / b),
    "neg": np.negative,
    "min": np.minimum,
    "max": np.maximum,
    "step": lambda a: np.heaviside(a, 1.0),
    "erf": scipy.special.erf,
    "round": lambda a: np.trunc(a + np.copysign(np.nextafter(0.5, 0), a)),
}
# Arithmetic comes up more often, since most rules of the compiler and the algebra are about it.
_OPERATORS = [*ARITIES, *["add", "sub", "mul", "div"] * 3]
_EXACT_IF_WHOLE = ("constant", "variable", "add", "sub", "mul", "neg", "floor", "ceil", "round")
_EXACT_IF_WHOLE += ("min", "max", "step")
_SPECIAL = [0.0, 1.0, -1.0, 2.0, -2.0, 0.5, 3.0]


def random_tree(rng, size, special):
    if size <= 1:
        if rng.random() < 0.6:
            return int(rng.integers(INPUTS))
        return _SPECIAL[rng.integers(len(_SPECIAL))] if rng.random() < special else rng.normal(0, 2)
    operator = _OPERATORS[rng.integers(len(_OPERATORS))]
    if ARITIES[operator] == 1:
        return (operator, random_tree(rng, size - 1, special))
    left = int(rng.integers(1, max(size - 1, 2)))
    return (operator, *(random_tree(rng, each, special) for each in (left, size - 1 - left)))


def cases(count, special=0.4, largest=24, seed=0):
    """Trees with a random stream each. Small ones come first, so a failure is easy to read.

    `special` is the share of constants that are small round numbers.
    """
    for index in range(count * SCALE):
        rng = np.random.default_rng([seed, index])
        yield random_tree(rng, 1 + index * largest // (count * SCALE), special), rng


def random_rows(rng, rows):
    """With some round numbers, which meet the edges of domains."""
    X = rng.uniform(-3, 3, (rows, INPUTS))
    return np.where(rng.random(X.shape) < 0.1, X.round(), X)


def postfix(tree):
    if isinstance(tree, tuple):
        return [node for operand in tree[1:] for node in postfix(operand)] + [(tree[0], 0)]
    return [("variable" if isinstance(tree, int) else "constant", tree)]


def native(tree):
    return _core.Expression(postfix(tree))


def constants(nodes):
    return [value for kind, value in nodes if kind == "constant"]


def with_constants(nodes, values):
    values = iter(values)
    return [(kind, next(values) if kind == "constant" else number) for kind, number in nodes]


@np.errstate(all="ignore")
def trace(nodes, X, disturb=lambda kind, values: values):
    """The values of every node on every row. The last are the formula's."""
    stack, seen = [], []
    for kind, number in nodes:
        if kind in ARITIES:
            values = FUNCTIONS[kind](*[stack.pop() for _ in range(ARITIES[kind])][::-1])
        else:
            values = np.full(X.shape[:-1], number) if kind == "constant" else X[..., int(number)]
        stack.append(disturb(kind, values))
        seen.append(stack[-1])
    return np.array(seen)


@np.errstate(all="ignore")
def reference(nodes, X, dtype=np.float64):
    """The values, and how far rounding in `dtype` may move each: NaN where there is no telling.

    That is found by trial, with a random error of several last places at each node.
    """
    rng, limits = np.random.default_rng(0), np.finfo(dtype)

    def disturb(kind, values):
        is_exact = (kind in _EXACT_IF_WHOLE) & (values == np.round(values)) & (np.abs(values) < 100)
        # A vectorised wave is accurate in absolute terms only.
        size = 1.0 if kind in ("sin", "cos") else np.where(is_exact, 0, values)
        return values + 8 * limits.eps * size * rng.uniform(-1, 1, values.shape)

    exact, trials = trace(nodes, X), trace(nodes, np.broadcast_to(X, (16, *X.shape)), disturb)
    sizes = np.abs(np.concatenate([exact[:, None], trials], axis=1))
    in_range = (sizes == 0) | ((limits.tiny**0.5 < sizes) & (sizes < limits.max**0.5))
    spread = np.abs(trials - exact[:, None]).max(axis=1)
    is_steady = (spread <= 0.01 * np.abs(exact)).all(axis=0) & in_range.all(axis=(0, 1))
    slack = 8 * (spread[-1] + limits.eps * np.abs(exact[-1]))
    return exact[-1], np.where(is_steady, slack, np.nan)


@np.errstate(all="ignore")
def assert_within(found, expected, slack, label, X):
    """Returns the share of rows that could be judged."""
    wrong = np.flatnonzero(~(np.abs(found - expected) <= slack) & ~np.isnan(slack))
    assert not wrong.size, (
        f"{label} at {X[wrong[0]].tolist()}: {found[wrong[0]]}, not {expected[wrong[0]]}"
    )
    return np.mean(~np.isnan(slack))
