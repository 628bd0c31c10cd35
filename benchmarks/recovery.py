"""Whether a model is a given law."""

import csv
import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import scipy.optimize
import sympy

import cfr
from cfr import _core
from protocol import sympy_size

ROWS = 1_000
_EXACT = 1e-6
# A refit that changes a constant by this factor is taking a limit, as in sin(k*x)/k for x.
_RUNAWAY = 10
# Rounding to three decimals can hide a small variation, so only a larger one rules a model out.
_PLAINLY_VARIES = 0.02

Nodes = list[tuple[str, float]]


@dataclass(frozen=True)
class Law:
    name: str
    formula: str
    names: tuple[str, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]

    @cached_property
    def symbolic(self) -> sympy.Expr:
        known = {name: sympy.Symbol(name) for name in self.names}
        return sympy.sympify(self.formula, known | {"arcsin": sympy.asin, "arccos": sympy.acos})

    def values(self, X: np.ndarray) -> np.ndarray:
        return _evaluate(self.symbolic, self.names, X)

    def draw(self, rng: np.random.Generator, widened: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
        """Rows from the law's ranges, where it is defined."""
        margin = widened / 2 * np.subtract(self.high, self.low)
        X = rng.uniform(self.low - margin, self.high + margin, (ROWS, len(self.names)))
        y = self.values(X)
        return X[np.isfinite(y)], y[np.isfinite(y)]


@np.errstate(all="ignore")
def _evaluate(formula: sympy.Expr, names: tuple[str, ...], X: np.ndarray) -> np.ndarray:
    return sympy.lambdify(sympy.symbols(names), formula)(*X.T)


def read_laws(path: Path) -> list[Law]:
    """From a table of names, formulas, and `name:low:high` for each variable."""
    with path.open() as file:
        rows = list(csv.DictReader(file))
    laws = []
    for row in rows:
        names, low, high = zip(*(v.split(":") for v in row["variables"].split()), strict=True)
        ranges = (tuple(map(float, ends)) for ends in (low, high))
        laws.append(Law(row["name"], row["formula"], names, *ranges))
    return laws


def rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


@np.errstate(all="ignore")
def is_recovered(model: cfr.Model, law: Law, level: float = 0.0) -> bool:
    """It is short, it is close, and with its constants refitted it is exact on wider ranges.

    No constant but an intercept may have gone to zero, or to infinity, which is the same in a
    denominator.
    """
    rng = np.random.default_rng(2**31)
    inner, wide = law.draw(rng), law.draw(rng, widened=0.1)
    nodes = model.expression.nodes
    if not rms(_errors(nodes, *inner)) <= max(level, 1e-4):
        return False
    if sympy_size(model.to_sympy()) > 1.5 * sympy_size(law.symbolic) + 4:
        return False

    free = _free_constants(nodes)
    # The wider ranges may hold a pole, which traps a fit that doesn't start on it.
    fitted = _refitted(_refitted(nodes, free, *inner), free, *wide)

    def is_exact(candidate: Nodes) -> bool:
        return all(rms(_errors(candidate, *rows)) < _EXACT for rows in (inner, wide))

    def has_vanished(i: int) -> bool:
        before, after = abs(nodes[i][1]), abs(fitted[i][1])
        is_idle = any(is_exact(_scaled(fitted, [i], [factor])) for factor in (0, 2))
        return is_idle or not before / _RUNAWAY < after < before * _RUNAWAY

    return is_exact(fitted) and not any(map(has_vanished, set(free) - _intercepts(nodes)))


def _errors(nodes: Nodes, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Relative to the size of y, and large but finite where the formula fails."""
    if not np.isfinite([value for _, value in nodes]).all():
        return np.full(len(y), 1e3)
    errors = (_core.Expression(nodes).evaluate(X) - y) / rms(y)
    return np.nan_to_num(errors, nan=1e3).clip(-1e3, 1e3)


def _free_constants(nodes: Nodes) -> list[int]:
    """An exponent that is a multiple of a half is structure, as it is in `square` and `sqrt`."""

    def is_structure(i: int, value: float) -> bool:
        parent = next((name for name, _ in nodes[i + 1 :] if name != "neg"), None)
        return parent == "pow" and value % 0.5 == 0

    return [
        i
        for i, (name, value) in enumerate(nodes)
        if name == "constant" and not is_structure(i, value)
    ]


def _scaled(nodes: Nodes, places: list[int], factors: Iterable[float]) -> Nodes:
    factor_at = dict(zip(places, factors, strict=True))
    return [(name, value * factor_at.get(i, 1)) for i, (name, value) in enumerate(nodes)]


def _refitted(nodes: Nodes, free: list[int], X: np.ndarray, y: np.ndarray) -> Nodes:
    """It fits a factor for each constant, so that the finite differences suit any size."""
    if not free:
        return nodes
    fit = scipy.optimize.least_squares(
        lambda factors: _errors(_scaled(nodes, free, factors), X, y),
        np.ones(len(free)),
        jac="3-point",
        xtol=1e-15,
        gtol=1e-15,
    )
    return _scaled(nodes, free, fit.x)


def _intercepts(nodes: Nodes) -> set[int]:
    """The constants that only shift the whole formula, wherever they stand."""
    # For each subtree: its intercepts, and whether it is constant.
    stack: list[tuple[set[int], bool]] = []
    for i, (name, _) in enumerate(nodes):
        operands = [stack.pop() for _ in range(_core.OPERATORS.get(name, 0))]
        constant = [is_constant for _, is_constant in operands]
        is_constant = name != "variable" and all(constant)
        if name == "constant":
            shifts = {i}
        elif is_constant or name in ("add", "sub", "neg"):
            shifts = set().union(*(found for found, _ in operands))
        elif name in ("mul", "div") and constant[0]:  # the right operand
            shifts = operands[1][0]
        else:
            shifts = operands[0][0] if name == "mul" and constant[1] else set()
        stack.append((shifts, is_constant))
    return stack[0][0]


@np.errstate(all="ignore")
def is_symbolic_solution(model: cfr.Model, law: Law, seconds: float = 5.0) -> bool:
    """SRBench's criterion: R² is above 0.5, and SymPy finds the difference or the ratio constant.

    All floats are first rounded to three decimals, which wipes out a small constant even in the
    law. It is a miss if SymPy fails, or takes over `seconds` of CPU time. For the main thread only.
    """
    X, y = law.draw(np.random.default_rng(2**31))
    if not np.mean(np.square(model.predict(X) - y)) < 0.5 * np.var(y):
        return False
    try:
        with _cpu_limit(seconds):
            pairs = zip(model.symbols, law.names, strict=True)
            plain = {sympy.Symbol(ours, real=True): sympy.Symbol(name) for ours, name in pairs}
            found = _rounded(model.to_sympy().xreplace(plain))
            true = _rounded(law.symbolic.xreplace({sympy.pi: sympy.Float(np.pi)}))
            values = (_evaluate(formula, law.names, X) for formula in (found, true))
            return not _plainly_differ(*values) and _differ_by_a_constant(found, true)
    except (_OutOfTime, Exception):
        return False


def _rounded(expression: sympy.Expr) -> sympy.Expr:
    def rounded(number: sympy.Float) -> sympy.Expr:
        short = sympy.Float(round(number, 3), 3)
        # The published figures predate SymPy 1.13, in which 2.0 and 0.5 ceased to equal 2 and 1/2.
        return sympy.Rational(short) if float(short) % 0.5 == 0 else short

    return expression.xreplace({n: rounded(n) for n in expression.atoms(sympy.Float)})


def _plainly_differ(found: np.ndarray, true: np.ndarray) -> bool:
    """False when in doubt, as with a NaN."""
    ratio = found / true
    return bool(
        np.std(found - true) > _PLAINLY_VARIES * rms(true)
        and np.std(ratio) > _PLAINLY_VARIES * rms(ratio)
    )


def _differ_by_a_constant(found: sympy.Expr, true: sympy.Expr) -> bool:
    found = sympy.simplify(found, ratio=1)
    if found in (0, sympy.nan):
        return False
    difference = _rounded(true - found)
    return bool(
        difference.is_constant()
        or _rounded(found / true).is_constant()
        or _rounded(sympy.simplify(difference, ratio=1)).is_constant()
    )


class _OutOfTime(BaseException):
    """No `Exception`, since SymPy catches those."""


@contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _OutOfTime

    previous = signal.signal(signal.SIGPROF, stop)
    try:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
