"""Whether a model is a given law."""

import csv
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
        with np.errstate(all="ignore"):
            return sympy.lambdify(sympy.symbols(self.names), self.symbolic)(*X.T)

    def draw(self, rng: np.random.Generator, widened: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
        """Rows from the law's ranges, where it is defined."""
        margin = widened / 2 * np.subtract(self.high, self.low)
        X = rng.uniform(self.low - margin, self.high + margin, (ROWS, len(self.names)))
        y = self.values(X)
        return X[np.isfinite(y)], y[np.isfinite(y)]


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


def is_recovered(model: cfr.Model, law: Law, level: float = 0.0) -> bool:
    """It is short, it is close, and with its constants refitted it is exact on wider ranges."""
    rng = np.random.default_rng(2**31)
    X, y = law.draw(rng)
    if not rms(model.predict(X) - y) <= max(level, 1e-4) * rms(y):
        return False
    if sympy_size(model.to_sympy()) > 1.5 * sympy_size(law.symbolic) + 4:
        return False

    X, y = law.draw(rng, widened=0.1)
    nodes = model.expression.nodes
    # A whole exponent is part of the structure.
    free = [
        i
        for i, (name, value) in enumerate(nodes)
        if name == "constant" and not (value % 1 == 0 and nodes[i + 1 : i + 2] == [("pow", 0)])
    ]

    def errors(constants: np.ndarray) -> np.ndarray:
        changed = dict(zip(free, (("constant", value) for value in constants), strict=True))
        expression = _core.Expression([changed.get(i, node) for i, node in enumerate(nodes)])
        return np.nan_to_num((expression.evaluate(X) - y) / rms(y), nan=1e3, posinf=1e3, neginf=1e3)

    constants = np.array([nodes[i][1] for i in free])
    if free:
        constants = scipy.optimize.least_squares(errors, constants, x_scale="jac", xtol=1e-15).x
    has_intercept = nodes[-1][0] in ("add", "sub") and nodes[-2][0] == "constant"
    idle = [
        i
        for k, i in enumerate(free)
        if rms(errors(np.where(np.arange(len(free)) == k, 0, constants))) < 1e-6
    ]
    return rms(errors(constants)) < 1e-6 and set(idle) <= (
        {len(nodes) - 2} if has_intercept else set()
    )
