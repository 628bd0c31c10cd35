"""A model as a SymPy expression, built node by node: nothing is parsed."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import mul, neg

import sympy

from cfr.errors import InputError
from cfr.export.digits import FULL_PRECISION
from cfr.export.symbolic_div0 import div0
from cfr.expression.formula import Formula
from cfr.expression.walk import nesting, walk

_LARGEST_WHOLE_EXPONENT = 1_000
_MOST_NESTED_ROUNDS = 6


def _of_reals(function: Callable[..., sympy.Expr]) -> Callable[..., sympy.Expr]:
    """SymPy refuses to compare a number that is undefined or complex."""

    def or_nan(*operands: sympy.Expr) -> sympy.Expr:
        try:
            return function(*operands)
        except ValueError:
            return sympy.nan

    return or_nan


# An operator that is not listed is SymPy's function of the same name.
_OPERATORS: dict[str, Callable[..., sympy.Expr]] = {
    "mul": mul,
    "div": lambda a, b: a * b**-1,  # dividing a Float by zero would raise
    "div0": div0,
    "pow": lambda a, b: sympy.Pow(a, _whole(b)),
    "neg": neg,
    "square": lambda a: a**2,
    "sqrt": lambda a: sympy.sqrt(a, evaluate=not a.has(sympy.sign)),  # sqrt(-1)*sqrt(0) is no 0
    "abs": sympy.Abs,
    "min": _of_reals(sympy.Min),
    "max": _of_reals(sympy.Max),
    "step": _of_reals(lambda a: sympy.Heaviside(a, 1)),
    "ceil": sympy.ceiling,
    "round": lambda a: sympy.sign(a) * sympy.floor(sympy.Abs(a) + sympy.S.Half),
}


def _whole(exponent: sympy.Expr) -> sympy.Expr:
    """To SymPy, x**3.0 is no polynomial. It works whole powers out exactly, so huge ones stay."""
    if not (exponent.is_Float or exponent.is_Integer) or float(exponent) % 1:
        return exponent
    is_small = abs(exponent) <= _LARGEST_WHOLE_EXPONENT
    return sympy.Integer(int(exponent)) if is_small else exponent.evalf(FULL_PRECISION)


def _as_double(value: sympy.Expr) -> sympy.Expr:
    """SymPy's numbers have no bound, and it would never finish the sine of exp(1e17)."""
    factor, rest = value.as_coeff_Mul()
    if factor.is_Rational and max(abs(factor.p), factor.q) > 2**53:
        value = factor.evalf(FULL_PRECISION) * rest
    return value * sympy.oo if value.is_Float and math.isinf(value) else value


class _Terms:
    """Builds each subtree as the terms of a sum. Adding one at a time would take quadratic time."""

    def __init__(self, symbols: Sequence[str]) -> None:
        self.symbols = [sympy.Symbol(symbol, real=True) for symbol in symbols]

    def constant(self, value: float) -> list[sympy.Expr]:
        if value == math.pi:
            return [sympy.pi]
        # By default SymPy prints, and so lambdifies, only 15 digits.
        return [sympy.Float(value, FULL_PRECISION)]

    def variable(self, column: int) -> list[sympy.Expr]:
        return [self.symbols[column]]

    def apply(self, operator: str, *operands: list[sympy.Expr]) -> list[sympy.Expr]:
        if operator in ("add", "sub"):
            left, right = operands
            left.extend(right if operator == "add" else map(neg, right))
            return left
        function = _OPERATORS.get(operator) or getattr(sympy, operator)
        return [_as_double(function(*(sympy.Add(*terms) for terms in operands)))]


def to_sympy(model: Formula) -> sympy.Expr:
    # Rounding has its operand twice, so each level doubles what SymPy prints and evaluates.
    if nesting(model.expression, "round".__eq__) > _MOST_NESTED_ROUNDS:
        raise InputError(f"round is nested more than {_MOST_NESTED_ROUNDS} deep for SymPy")
    with _within_reach():
        return sympy.Add(*walk(model.expression, _Terms(model.symbols)))


def sympy_text(model: Formula, digits: int | None) -> str:
    expression = to_sympy(model)
    with _within_reach():
        return str(expression if digits is None else expression.evalf(digits))


@contextmanager
def _within_reach() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError("the formula is nested too deeply for SymPy: use another format") from None
