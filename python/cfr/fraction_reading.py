"""The coefficient matrix of a formula that is written as a continued fraction."""

import numpy as np

from cfr import _core
from cfr.data.checks import Floats
from cfr.errors import InputError
from cfr.export.walk import walk
from cfr.fraction import Fraction


def read_fraction(expression: _core.Expression, inputs: int) -> Fraction:
    rows = walk(expression, _FractionReader(inputs))
    return Fraction(rows, rows != 0)


class _FractionReader:
    """Makes a coefficient matrix of each subtree. One row alone is a linear function."""

    def __init__(self, inputs: int) -> None:
        self.width = inputs + 1

    def constant(self, value: float) -> Floats:
        return value * self.variable(self.width - 1)

    def variable(self, column: int) -> Floats:
        return np.eye(1, self.width, column)

    def apply(self, operator: str, *operands: Floats) -> Floats:
        numbers = [
            rows[0, -1] if len(rows) == 1 and not rows[0, :-1].any() else None for rows in operands
        ]
        match operator, operands, numbers:
            case "neg", (rows,), _:
                return _scaled(rows, -1.0)
            case "sub", (left, right), _:
                return self.apply("add", left, _scaled(right, -1.0))
            case "add", (left, right), _ if min(len(left), len(right)) == 1:
                linear, rows = sorted((left, right), key=len)
                return np.vstack([rows[:1] + linear, rows[1:]])
            case ("mul", (_, rows), [float(factor), _]) | ("mul", (rows, _), [_, float(factor)]):
                return _scaled(rows, factor)
            case "div", (rows, _), [_, float(divisor)]:
                return _scaled(rows, 1 / divisor)
            case "div", (top, bottom), _ if len(top) == 1:
                return np.vstack([self.constant(0.0), top, bottom])
        raise InputError(
            "start (--start) must be a continued fraction g0 + h0/(g1 + ...) of linear terms; "
            "for other formulas use auto or gp"
        )


def _scaled(rows: Floats, factor: float) -> Floats:
    return np.vstack([factor * rows[:2], rows[2:]])
