"""What a fit assumes of the errors of measurement."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from cfr import _core
from cfr.base.typing import Floats
from cfr.base.wording import counted
from cfr.errors import InputError

_FAMILIES = ("constant", "root", "relative")
_LARGEST_SHARE = 0.5  # Larger relative noise is too lopsided for a percentage.

# Errors below these shares of the target's range and of its size are only rounding.
_EXACT_BY_RANGE, _EXACT_BY_SIZE = 1e-11, 1e-14


@dataclass(frozen=True)
class Noise:
    """Noise whose size goes with 1 ("constant"), √(|y| + floor) ("root") or |y| + floor
    ("relative"). It is the same everywhere on the scale of a transformation h.
    """

    family: str = "constant"
    floor: float = 0.0
    size: float = math.inf
    """The standard deviation on the scale of h. With `dy`, that of a typical row."""
    outliers: int = 0
    is_given: bool = field(default=False, repr=False)
    """Its size is that of `dy`."""
    is_exact: bool = field(default=False, repr=False)
    nominal_floor: float = field(default=0.0, repr=False)
    """It keeps h finite where there is no floor."""
    sign: int = field(default=0, repr=False)
    """That of all the target's values, or 0 if they differ in it."""
    skew: float = field(default=0.0, repr=False)
    """The variance by which the target was moved, so that the formula gives the mean."""
    row_worth: float = field(default=1.0, repr=False)
    """A row whose error goes with its neighbours' is worth this share of an independent one."""

    def __post_init__(self) -> None:
        if self.family not in _FAMILIES:
            raise InputError(f"a noise is constant, root or relative, not {self.family!r}")
        amounts = self.floor, self.nominal_floor, self.skew, self.outliers
        if not (
            min(amounts) >= 0
            and sum(amounts) < math.inf
            and self.size >= 0
            and 0 < self.row_worth <= 1
            and self.sign in (-1, 0, 1)
            and self.grows == bool(self.floor or self.nominal_floor)
        ):
            raise InputError("a noise's size, floor or other figure is out of range")

    @classmethod
    def from_native(cls, found: _core.NoiseModel, y: Floats) -> Noise:
        """Its size is yet to be measured."""
        own = found.noise
        return cls(
            own.family,
            0.0 if own.is_pure else own.floor,
            outliers=len(found.outliers),
            nominal_floor=own.floor if own.is_pure else 0.0,
            sign=1 if y.min() >= 0 else -1 if y.max() <= 0 else 0,
            skew=own.skew,
            row_worth=own.row_worth,
        )

    def with_size(self, size: float, y: Floats, is_given: bool) -> Noise:
        """`y` is the target, or just its extremes."""
        low, high = self.transformed(y[[y.argmin(), y.argmax()]]).tolist()
        rounding = _EXACT_BY_RANGE * (high - low) + _EXACT_BY_SIZE * max(high, -low)
        is_exact = not is_given and size <= rounding
        return replace(self, size=size, is_given=is_given, is_exact=is_exact)

    @property
    def grows(self) -> bool:
        return self.family != "constant"

    @property
    def _native(self) -> _core.Noise:
        return _core.Noise(self.family, self.floor or self.nominal_floor, self.skew)

    def transformed(self, values: Floats) -> Floats:
        """This is h."""
        return self._native.transformed(values) if self.grows else values

    def restored(self, values: Floats) -> Floats:
        """This undoes h."""
        return self._native.restored(values) if self.grows else values

    def growth(self, values: Floats) -> Floats:
        """The standard deviation at these values over `size`, which is 1/h'."""
        return self._native.size_at(values)

    def unskewed(self, values: Floats, direction: float = 1.0) -> Floats:
        """Moves medians to their means, or back for the direction -1."""
        return self._native.unskewed(values, self.sign, direction) if self.skew else values

    def residuals(self, y: Floats, prediction: Floats) -> Floats:
        """On the scale of h."""
        return self.transformed(self.unskewed(y)) - self.transformed(prediction)

    @np.errstate(all="ignore")
    def standardised(
        self, y: ArrayLike, prediction: ArrayLike, dy: ArrayLike | None = None
    ) -> Floats:
        """The residuals in standard deviations: each row's `dy`, or else a typical row's."""
        y, prediction = np.broadcast_arrays(np.asarray(y, float), np.asarray(prediction, float))
        if dy is None:
            residuals = self.residuals(y.ravel(), prediction.ravel()).reshape(y.shape)
            return np.asarray(np.where(residuals == 0, 0.0, residuals / self.size))
        return np.asarray((y - prediction) / np.asarray(dy, float))

    def __str__(self) -> str:
        outliers = f", with {counted(self.outliers, 'outlier')}" if self.outliers else ""
        return self._size_in_words() + outliers

    def _size_in_words(self) -> str:
        size, floor = self.size, self.floor
        if self.is_given:
            return "as dy gives it"
        if self.is_exact:
            return "none: the fit is exact"
        if size == math.inf:
            return "unknown: the parameters could fit any rows"
        if self.family == "constant":
            return f"about {_roughly(size)} everywhere"
        if self.family == "root":
            value = f"(the value + {_roughly(floor)})" if floor else "the value"
            return f"about {_roughly(size)} times the root of {value}"
        if size > _LARGEST_SHARE:
            above = f" for values well above {_roughly(floor)}" if floor else ""
            return f"about a factor of {_roughly(math.exp(min(size, 700)))}{above}"
        percent = f"{100 * size:#.2g}".rstrip(".")
        plus = f", plus {_roughly(size * floor)}" if floor else ""
        return f"about {percent}% of the value{plus}"


CONSTANT_NOISE = Noise()
"""Its size is yet to be measured."""


def _roughly(value: float) -> str:
    return f"{float(f'{value:.2g}'):g}"
