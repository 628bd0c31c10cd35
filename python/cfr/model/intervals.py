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
from cfr.model.uncertainty import Uncertainty, row_blocks

# From here on, the expansion in 1/dof has all the digits that the series would.
_MANY_DEGREES = 1_000


@np.errstate(all="ignore")
def bounds(
    expression: _core.Expression,
    places: Places,
    uncertainty: Uncertainty,
    inputs: Floats,
    level: float,
    noise: float,
    dy: Any,
) -> tuple[Floats, Floats]:
    """Beside the curve's own error they hold an estimated `noise`, and any known one, `dy`."""
    level = checked_level(level)
    half, positions = np.empty(len(inputs)), list(places.values())
    for block in row_blocks(len(inputs), places):
        half[block] = uncertainty.errors_of(_core.jacobian(expression, positions, inputs[block]))
    if noise:
        half = np.hypot(half, noise)
    half *= quantile(level, uncertainty.degrees_of_freedom if uncertainty.dy is None else None)
    if dy is not None:
        half = np.hypot(half, quantile(level, None) * _checked_dy(dy, len(inputs)))
    values = expression.evaluate(inputs)
    return values - half, values + half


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
