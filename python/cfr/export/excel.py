"""A spreadsheet formula that reads the inputs from cells B2, C2, ..."""

from collections.abc import Mapping
from itertools import chain
from string import ascii_uppercase
from typing import ClassVar

from cfr.export.notation import Notation
from cfr.export.phrase import Level, Phrase


class Excel(Notation):
    prefix = "="
    pi = "PI()"
    # INT is a true floor. FLOOR and CEILING treat negatives differently from program to program.
    functions: ClassVar[Mapping[str, str]] = {"log": "LN", "floor": "INT"}
    # Excel reads -x^2 as (-x)^2.
    negated_level = Level.ATOM

    def finished(self, formula: Phrase) -> Phrase:
        return self.call("LET", *chain(*self.named), formula) if self.named else formula

    def number(self, magnitude: float) -> Phrase:
        return Phrase((self.decimal(magnitude).removesuffix(".0").upper(),))

    def variable(self, column: int) -> Phrase:
        return Phrase((input_cell(column),))

    def apply(self, operator: str, *operands: Phrase) -> Phrase:
        if operator == "ceil":
            return self.apply("neg", self.apply("floor", self.apply("neg", *operands)))
        if operator == "round":
            return self.call("ROUND", *operands, Phrase(("0",)))
        return super().apply(operator, *operands)

    def quotient_or_0(self, top: Phrase, bottom: Phrase) -> Phrase:
        """IFERROR would be shorter, but would hide the operands' own errors too."""
        if "IF" in bottom.pieces():
            # Repeating such a divisor doubles the text at each level. Only newer programs have LET.
            bottom = self.name_for(bottom, "d_")
        is_zero = Phrase((bottom, "=0"))
        return self.call("IF", is_zero, Phrase(("0",)), self.apply("div", top, bottom))

    def power(self, base: Phrase, exponent: Phrase) -> Phrase:
        return self.infix_power(base, "^", exponent)

    def function(self, operator: str) -> str:
        return super().function(operator).upper()


def input_cell(column: int) -> str:
    """The cell of an input. Row 1 is left for the header and column A for the target."""
    letters = ""
    number = column + 2
    while number:
        number, letter = divmod(number - 1, len(ascii_uppercase))
        letters = ascii_uppercase[letter] + letters
    return f"{letters}2"
