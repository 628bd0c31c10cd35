"""Whether a model is a given law."""

import csv
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import sympy

import cfr
from common.nodes import Nodes, arity, bounded, evaluate, free_constants, nodes_of, refitted, scaled
from common.protocol import Rows, sympy_size

ROWS = 1_000
_EXACT = 1e-6
# A refit that changes a constant by this factor is taking a limit, as in sin(k*x)/k for x.
_RUNAWAY = 10
# Rounding to three decimals can hide a small variation, so only a larger one rules a model out.
_PLAINLY_VARIES = 0.02


@dataclass(frozen=True)
class Formula:
    """A law as text, over named inputs."""

    name: str
    formula: str
    names: tuple[str, ...]

    @cached_property
    def symbolic(self) -> sympy.Expr:
        known = {name: sympy.Symbol(name) for name in self.names}
        return sympy.sympify(self.formula, known | {"arcsin": sympy.asin, "arccos": sympy.acos})

    def values(self, X: np.ndarray) -> np.ndarray:
        return _evaluate(self.symbolic, self.names, X)


@dataclass(frozen=True)
class Law(Formula):
    low: tuple[float, ...]
    high: tuple[float, ...]

    def draw(self, rng: np.random.Generator, widened: float = 0.0) -> Rows:
        """Rows from the law's ranges, where it is defined."""
        margin = widened / 2 * np.subtract(self.high, self.low)
        X = rng.uniform(self.low - margin, self.high + margin, (ROWS, len(self.names)))
        y = self.values(X)
        return Rows(X[np.isfinite(y)], y[np.isfinite(y)])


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


def is_short(model: cfr.Model, law: sympy.Expr) -> bool:
    return sympy_size(model.to_sympy()) <= 1.5 * sympy_size(law) + 4


@np.errstate(all="ignore")
def is_recovered(model: cfr.Model, law: Law, level: float = 0.0) -> bool:
    """It is short, it is close, and with its constants refitted it is exact on wider ranges.

    No constant but an intercept may have gone to zero, or to infinity, which is the same in a
    denominator.
    """
    rng = np.random.default_rng(2**31)
    inner, wide = law.draw(rng), law.draw(rng, widened=0.1)
    nodes = nodes_of(model)
    if not (rms(_errors(nodes, *inner)) <= max(level, 1e-4) and is_short(model, law.symbolic)):
        return False

    free, fitted = free_constants(nodes), nodes
    # The wider ranges may hold a pole, which traps a fit that doesn't start on it.
    for X, y in (inner, wide):
        fitted = refitted(fitted, partial(_errors, X=X, y=y))

    def is_exact(candidate: Nodes) -> bool:
        return all(rms(_errors(candidate, *rows)) < _EXACT for rows in (inner, wide))

    def has_vanished(i: int) -> bool:
        before, after = abs(nodes[i][1]), abs(fitted[i][1])
        is_idle = any(is_exact(scaled(fitted, [i], [factor])) for factor in (0, 2))
        return is_idle or not before / _RUNAWAY < after < before * _RUNAWAY

    return is_exact(fitted) and not any(map(has_vanished, set(free) - _intercepts(nodes)))


def _errors(nodes: Nodes, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return bounded((evaluate(nodes, X) - y) / rms(y))


@np.errstate(all="ignore")
def is_wide_recovered(model: cfr.Model, law: Formula, fresh: Rows, level: float = 0.0) -> bool:
    """For a law that spans decades: errors are relative, so that the small values count too."""
    sizes = np.abs(fresh.y) + np.percentile(np.abs(fresh.y), 5)

    def errors(nodes: Nodes) -> np.ndarray:
        return bounded((evaluate(nodes, fresh.X) - fresh.y) / sizes)

    nodes = nodes_of(model)
    return bool(
        np.median(np.abs(errors(nodes))) <= max(level, 1e-4)
        and is_short(model, law.symbolic)
        and rms(errors(refitted(nodes, errors))) < _EXACT
    )


def _intercepts(nodes: Nodes) -> set[int]:
    """The constants that only shift the whole formula, wherever they stand."""
    # For each subtree: its intercepts, and whether it is constant.
    stack: list[tuple[set[int], bool]] = []
    for i, (name, _) in enumerate(nodes):
        operands = [stack.pop() for _ in range(arity(name))]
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
    except _OutOfTime, Exception:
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
