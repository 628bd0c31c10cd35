"""What the text formats share: infix operators, signs and brackets."""

import math
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from cfr.export.digits import FULL_PRECISION, checked_precision, rounded
from cfr.export.phrase import Phrase, Precedence
from cfr.expression.formula import Formula
from cfr.expression.names import unused_name
from cfr.expression.walk import walk, written_nodes

_LEAST_SCIENTIFIC = 1e6  # From here on, nobody counts the zeros.


class Notation:
    """Writes a model in infix form. A format overrides what it spells differently.

    Brackets keep the tree's association, since floating-point sums and products depend on it.
    An operator that has no case in `apply` is written as a call of the function of its name.
    """

    prefix: ClassVar[str] = ""
    brackets: ClassVar[tuple[str, str]] = ("(", ")")
    # The functions whose names differ from their operators'.
    functions: ClassVar[Mapping[str, str]] = {}
    pi: ClassVar[str | None] = None
    # What may follow a unary minus without brackets.
    negated_level: ClassVar[Precedence] = Precedence.POWER

    def __init__(self, model: Formula, precision: int | None) -> None:
        self.model = model
        self.digits = FULL_PRECISION if precision is None else checked_precision(precision)
        self.named: list[tuple[Phrase, Phrase]] = []

    def count(self, operator: str) -> int:
        return sum(kind == operator for kind, _ in written_nodes(self.model.expression))

    def write(self) -> str:
        return self.prefix + "".join(self.finished(walk(self.model.expression, self)).pieces())

    def finished(self, formula: Phrase) -> Phrase:
        """The formula with any definitions that it needs."""
        return formula

    def name_for(self, part: Phrase, stem: str) -> Phrase:
        name = Phrase((unused_name(f"{stem}{len(self.named) + 1}", self.model.symbols),))
        self.named.append((name, part))
        return name

    def constant(self, value: float) -> Phrase:
        number = (
            Phrase((self.pi,)) if self.pi and abs(value) == math.pi else self.number(abs(value))
        )
        negative = math.copysign(1.0, value) < 0
        return Phrase(number.parts, number.level, negative, rounded(value, self.digits))

    def number(self, magnitude: float) -> Phrase:
        return Phrase((self.decimal(magnitude),))

    def decimal(self, magnitude: float) -> str:
        """Always with a point or an exponent: integers divide and overflow in their own way."""
        value = rounded(magnitude, self.digits)
        if value < _LEAST_SCIENTIFIC or "e" in repr(value):
            return repr(value)
        scientific = np.format_float_scientific(value, trim="-", exp_digits=1).replace("+", "")
        return min(scientific, repr(value), key=len)

    def variable(self, column: int) -> Phrase:
        return Phrase((self.model.symbols[column],))

    def apply(self, operator: str, *operands: Phrase) -> Phrase:
        match operator, operands:
            case "add" | "sub", (left, right):
                sign = " + " if (operator == "add") != right.negative else " - "
                return Phrase(
                    (left, sign, self.bound(right.unsigned(), Precedence.PRODUCT)), Precedence.SUM
                )
            case "mul", (left, right):
                return self.product(left, "*", right)
            case "div", (left, right):
                return self.product(left, "/", right)
            case "div0", (top, bottom):
                return self.quotient_or_0(top, bottom)
            case "neg", (operand,):
                return Phrase(("-", self.bound(operand, self.negated_level)), Precedence.SIGNED)
            case "pow", (base, exponent):
                return self.power(base, exponent)
            case "square", (base,):
                return self.power(base, Phrase(("2",)))
        return self.call(self.function(operator), *operands)

    def product(self, left: Phrase, sign: str, right: Phrase) -> Phrase:
        first = self.bound(left.unsigned(), Precedence.SIGNED)
        parts = (first, sign, self.bound(right, Precedence.POWER))
        return Phrase(parts, min(first.level, Precedence.PRODUCT), left.negative)

    def quotient_or_0(self, top: Phrase, bottom: Phrase) -> Phrase:
        return self.call(self.function("div0"), top, bottom)

    def power(self, base: Phrase, exponent: Phrase) -> Phrase:
        return self.call("pow", base, exponent)

    def infix_power(self, base: Phrase, sign: str, exponent: Phrase) -> Phrase:
        # Languages disagree on which way a chain of powers groups, so both sides are bracketed.
        parts = (self.bound(base, Precedence.ATOM), sign, self.bound(exponent, Precedence.ATOM))
        return Phrase(parts, Precedence.POWER)

    def function(self, operator: str) -> str:
        return self.functions.get(operator, operator)

    def call(self, function: str, *arguments: Phrase) -> Phrase:
        opening, closing = self.brackets
        listed = [part for argument in arguments for part in (", ", argument)][1:]
        return Phrase((function, opening, *listed, closing))

    def bound(self, phrase: Phrase, level: Precedence) -> Phrase:
        """The phrase, in brackets if it binds less tightly than the level."""
        if phrase.binding >= level:
            return phrase
        opening, closing = self.brackets
        return Phrase((opening, phrase, closing))
