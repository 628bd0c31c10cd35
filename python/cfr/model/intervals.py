"""Confidence and prediction intervals."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from cfr import _core
from cfr.base.typing import Floats
from cfr.data.arrays import as_array
from cfr.data.roles import ROLES
from cfr.errors import InputError
from cfr.expression.parameters import Places
from cfr.model.noise import Noise
from cfr.model.uncertainty import Uncertainty, row_blocks

# From here on, the expansion in 1/dof has all the digits that the series would.
_MANY_DEGREES = 1_000


@np.errstate(all="ignore")
def bounds(
    expression: _core.Expression,
    places: Places,
    uncertainty: Uncertainty,
    noise: Noise,
    inputs: Floats,
    level: float,
    is_measured: bool,
    dy: Any,
) -> tuple[Floats, Floats]:
    """On the curve, or on a measurement, whose noise is `dy` or else that of the fitted rows."""
    level = checked_level(level)
    values, degrees = expression.evaluate(inputs), uncertainty.degrees_of_freedom
    half, positions = np.empty(len(inputs)), list(places.values())
    for block in row_blocks(len(inputs), places):
        half[block] = uncertainty.errors_of(_core.jacobian(expression, positions, inputs[block]))
    centre = noise.transformed(values)
    if noise.grows:
        half /= noise.growth(values)
    is_scattered = is_measured and dy is None
    if is_scattered:
        half = np.hypot(half, uncertainty.noise)
    elif noise.skew:
        # The step from the median to the mean rests on an estimated variance.
        step = noise.transformed(noise.unskewed(values)) - centre
        half = np.hypot(half, step * math.sqrt(2 / max(degrees, 1)))
    half *= quantile(level, degrees if uncertainty.dy is None else None)
    low, high = noise.restored(centre - half), noise.restored(centre + half)
    if is_scattered:
        low, high = noise.unskewed(low, -1.0), noise.unskewed(high, -1.0)
    if dy is not None:
        known = quantile(level, None) * _checked_dy(dy, len(inputs))
        below, above = (values - low, high - values) if noise.grows else (half, half)
        return values - np.hypot(below, known), values + np.hypot(above, known)
    if noise.grows and noise.sign:
        # A quantity of one sign keeps it, wherever the formula does.
        bound = low if noise.sign > 0 else high
        bound[(noise.sign * bound < 0) & (noise.sign * values >= 0)] = 0.0
    return low, high


def checked_level(level: Any) -> float:
    if not isinstance(level, float | np.floating) or not 0 < level < 1:
        raise InputError(f"an interval's level lies between 0 and 1, as 0.95 does, not {level!r}")
    return float(level)


def _checked_dy(given: Any, rows: int) -> Floats:
    dy = as_array(given, "dy").ravel()
    if len(dy) not in (1, rows):
        raise InputError(f"dy has {len(dy):,} values; give one, or one for each of {rows:,} rows")
    ROLES["dy"].check(dy, "dy", "dy[{}]".format)
    return dy


@lru_cache(maxsize=64)
def quantile(level: float, degrees: int | None) -> float:
    """The t for which Student's |T| < t has that chance. Without degrees of freedom, the normal's.

    The formulas are 26.7.3 to 26.7.5 of Abramowitz and Stegun.
    """
    from statistics import NormalDist  # which is slow to import

    z = -NormalDist().inv_cdf((1 - level) / 2)
    if not degrees:
        return z
    if degrees > _MANY_DEGREES:
        terms = (
            np.polyval([79, 776, 1482, -1920, -945], z * z) / 92160,
            np.polyval([3, 19, 17, -15], z * z) / 384,
            np.polyval([5, 16, 3], z * z) / 96,
            (z * z + 1) / 4,
            1,
        )
        return z * float(np.polyval(np.array(terms), 1 / degrees))
    odd = degrees % 2
    powers = np.arange(odd, degrees - 1, 2)
    weights = np.cumprod(np.where(powers > 1, 1 - 1 / np.maximum(powers, 1), 1.0))
    low, high = 0.0, math.pi / 2
    for _ in range(60):
        angle = (low + high) / 2
        series = math.sin(angle) * float(weights @ math.cos(angle) ** powers)
        chance = (angle + series) * 2 / math.pi if odd else series
        low, high = (angle, high) if chance < level else (low, angle)
    return math.sqrt(degrees) * math.tan(high)
