"""The coefficient matrix that a continued-fraction model carries beside its expression."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cfr import _core
from cfr.base.typing import Floats
from cfr.errors import InputError

ROUNDINGS = ("off", "floor", "round", "ceiling")
"""A rounding's number is its place here, in model files too."""


@dataclass(frozen=True, eq=False)
class Fraction:
    """`g0 + h0/(g1 + h1/(g2 + ...))`, with each term linear in the inputs, in raw units.

    `coefficients` has a row for each of g0, h0, g1, ..., and a column for each input, then one
    for the constant. Only the entries marked in `active` count. With a `base` it is a continued
    logarithm: each term is `a * base**e` and has two rows, `a` first. `rounding` applies to each
    row's value: 0 off, 1 floor, 2 round half away from zero, 3 ceiling.
    """

    coefficients: Floats
    active: NDArray[np.bool_]
    base: float | None = None
    rounding: int = 0

    def __post_init__(self) -> None:
        base = None if self.base is None else checked_base(self.base)
        if self.rounding not in range(len(ROUNDINGS)):
            raise InputError(f"a fraction's rounding is 0, 1, 2 or 3, not {self.rounding!r}")
        coefficients, active = np.array(self.coefficients, float), np.array(self.active, bool)
        coefficients.flags.writeable = active.flags.writeable = False
        rounding = int(self.rounding)
        vars(self).update(coefficients=coefficients, active=active, base=base, rounding=rounding)
        shape = self.coefficients.shape
        if len(shape) != 2 or 0 in shape or shape[0] != (2 * self.depth + 1) * self.rows_per_term:
            raise InputError(
                f"coefficients of shape {shape} make no fraction: it needs 2 * depth + 1 rows, "
                "or twice as many with a base"
            )
        if self.active.shape != shape:
            raise InputError(f"the mask has shape {self.active.shape}, the coefficients {shape}")
        if not np.isfinite(self.coefficients).all():
            raise InputError("a fraction's coefficients must be finite")

    @property
    def rows_per_term(self) -> int:
        return 1 if self.base is None else 2

    @property
    def depth(self) -> int:
        """The number of fraction bars."""
        return len(self.coefficients) // self.rows_per_term // 2

    @property
    def parameters(self) -> int:
        """The number of active coefficients."""
        return int(self.active.sum())

    @classmethod
    def from_native(cls, native: _core.Fraction) -> Fraction:
        return cls(native.coefficients, native.active, native.base or None, native.rounding)

    def native(self) -> _core.Fraction:
        return _core.Fraction(self.coefficients, self.active, self.base or 0.0, self.rounding)

    def expression(self) -> _core.Expression:
        return self.native().expression()

    def _state(self) -> tuple[Any, ...]:
        return self.coefficients.tolist(), self.active.tolist(), self.base, self.rounding

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fraction) and self._state() == other._state()

    def __hash__(self) -> int:
        return hash((self.active.tobytes(), self.base, self.rounding))

    def __reduce__(self) -> tuple[Any, ...]:
        # Through the constructor, so that the copy's arrays are read-only too.
        return Fraction, self._state()


def checked_base(base: float) -> float:
    if not 0 < base < math.inf:
        raise InputError(f"a continued logarithm's base must be a positive number, not {base}")
    return float(base)
