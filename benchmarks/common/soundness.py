"""Whether a formula for real measurements is one that the field would accept."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

import cfr
from common.measuring import Measures
from common.nodes import best_factors, bounded
from common.protocol import Rows
from common.recovery import Formula, is_short, rms

_MOST_SCATTERS = 1.25
_REPRODUCED = 1e-7


@dataclass(frozen=True)
class AcceptedLaw(Formula):
    """Its constants are named c0, c1, and so on."""

    constants: tuple[float, ...]
    is_logarithmic: bool = False
    """Whether the field fits it on the logarithmic scale."""

    @cached_property
    def _symbols(self) -> tuple[sympy.Symbol, ...]:
        return sympy.symbols(f"c:{len(self.constants)}")

    @cached_property
    def fitted(self) -> sympy.Expr:
        return self.symbolic.subs(zip(self._symbols, self.constants, strict=True))

    @cached_property
    def _function(self):
        return sympy.lambdify([*sympy.symbols(self.names), *self._symbols], self.symbolic)

    def values(self, X: np.ndarray, factors: np.ndarray | float = 1.0) -> np.ndarray:
        return self._function(*X.T, *np.multiply(self.constants, factors))


def has_wave(formula: sympy.Expr) -> bool:
    return formula.has(sympy.sin, sympy.cos, sympy.tan)


def with_midpoints(X: np.ndarray) -> np.ndarray:
    """The rows, and the midpoint between each and its nearest neighbour by ranks."""
    ranks = rankdata(X, axis=0)
    distances = cdist(ranks, ranks)
    # A repeated row is no neighbour, or nothing between repeated measurements would be looked at.
    distances[distances == 0] = np.inf
    return np.vstack([X, (X + X[distances.argmin(axis=1)]) / 2])


def _distance(values: np.ndarray, law: np.ndarray, logarithmic: bool) -> float:
    return rms(np.log(values / law) if logarithmic else values - law)


def _can_reproduce(law: AcceptedLaw, X: np.ndarray, values: np.ndarray) -> bool:
    sizes = np.abs(values) if law.is_logarithmic else rms(values)

    def errors(factors: np.ndarray) -> np.ndarray:
        return bounded((law.values(X, factors) - values) / sizes)

    return rms(errors(best_factors(errors, len(law.constants)))) < _REPRODUCED


@np.errstate(all="ignore")
def judge(model: cfr.Model, law: AcceptedLaw, rows: Rows) -> Measures:
    """The rows are those that aren't known outliers."""
    points = with_midpoints(rows.X)
    values = model.predict(points)
    false_wave = has_wave(model.to_sympy()) and not has_wave(law.symbolic)
    is_close = any(
        _distance(values, law.values(points), logarithmic)
        <= _MOST_SCATTERS * _distance(rows.y, law.values(rows.X), logarithmic)
        for logarithmic in {law.is_logarithmic, True}
    )
    sound = is_close and not false_wave and is_short(model, law.fitted)
    the_law = bool(sound and np.ptp(values) > 0 and _can_reproduce(law, points, values))
    return {"sound": sound, "the_law": the_law, "false_wave": false_wave}
