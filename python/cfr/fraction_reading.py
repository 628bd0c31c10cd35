"""The coefficient matrix of a formula that is written as a continued fraction."""

from cfr import _core
from cfr.errors import InputError
from cfr.fraction import Fraction


def read_fraction(expression: _core.Expression, inputs: int) -> Fraction:
    found = _core.to_fraction(expression, inputs)
    if found is None:
        raise InputError(
            "start (--start) must be a continued fraction g0 + h0/(g1 + ...) of linear terms; "
            "for other formulas use auto or gp"
        )
    return Fraction(found.coefficients, found.active)
