"""The Python form with each constant as a near ratio of integers, for display."""

from collections.abc import Iterator
from fractions import Fraction

from cfr.export.digits import rounded
from cfr.export.phrase import Phrase, Precedence
from cfr.export.python import Python


class Rational(Python):
    def number(self, magnitude: float) -> Phrase:
        # No further off than the decimal of the same precision would be.
        allowed = abs(rounded(magnitude, self.digits) - magnitude)
        p, q = next(
            (p, q)
            for p, q in _convergents(Fraction(repr(magnitude)))
            if abs(p / q - magnitude) <= allowed
        )
        return Phrase((str(p),)) if q == 1 else Phrase((f"{p}/{q}",), Precedence.PRODUCT)


def _convergents(value: Fraction) -> Iterator[tuple[int, int]]:
    """Ever closer ratios p/q from the value's continued fraction. The last is the value."""
    top, bottom = value.as_integer_ratio()
    p, q, earlier_p, earlier_q = 1, 0, 0, 1
    while bottom:
        whole, top, bottom = top // bottom, bottom, top % bottom
        p, q, earlier_p, earlier_q = whole * p + earlier_p, whole * q + earlier_q, p, q
        yield p, q
