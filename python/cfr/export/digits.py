"""Rounding constants to significant digits, for display."""

import math
from numbers import Integral

from cfr.errors import InputError

# Enough digits to tell any two doubles apart.
FULL_PRECISION = 17


def checked_precision(precision: object) -> int:
    if isinstance(precision, bool) or not isinstance(precision, Integral) or int(precision) < 1:
        raise InputError(f"precision must be a whole number of digits from 1, not {precision!r}")
    return int(precision)


def rounded(value: float, digits: int) -> float:
    if digits >= FULL_PRECISION or abs(value) == math.pi:  # which is written by its name
        return value
    result = float(f"{value:.{digits}g}")
    # The largest doubles would round up to infinity.
    return result if math.isfinite(result) else value
