"""A spreadsheet formula that reads the inputs from cells B2, C2, ..."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain, islice
from string import ascii_uppercase
from typing import ClassVar

from cfr.errors import InputError
from cfr.export.excel_infinity import Guards
from cfr.export.notation import Notation
from cfr.export.phrase import Phrase, Precedence
from cfr.expression.formula import Formula
from cfr.expression.walk import walk

_MOST_CHARACTERS = 8_192
_MOST_NESTED_FUNCTIONS = 64
_MOST_NAMES = 126


class TooLargeError(InputError):
    """Excel would refuse the formula."""

    def __init__(self, limit: str) -> None:
        super().__init__(
            f"the formula is past Excel's limit of {limit}; "
            "take a smaller model, fewer digits or another format"
        )


class Excel(Notation):
    prefix = "="
    pi = "PI()"
    # INT is a true floor. FLOOR and CEILING treat negatives differently from program to program.
    functions: ClassVar[Mapping[str, str]] = {"log": "LN", "floor": "INT"}
    # Excel reads -x^2 as (-x)^2.
    negated_level = Precedence.ATOM

    def write(self) -> str:
        if self.model.size > _MOST_CHARACTERS:
            raise TooLargeError(f"{_MOST_CHARACTERS:,} characters")
        # Guards repeat what they guard. Without them, an overflow shows as an error in its cell.
        with suppress(TooLargeError):
            guarded = walk(self.model.expression, Guards(self, self._checked))
            return self._checked(self.finished(guarded.text))
        self.named.clear()
        return self._checked(self.finished(walk(self.model.expression, self)))

    def _checked(self, formula: Phrase) -> str:
        text = self.prefix + "".join(islice(formula.pieces(), _MOST_CHARACTERS))
        if len(text) > _MOST_CHARACTERS:
            raise TooLargeError(f"{_MOST_CHARACTERS:,} characters")
        depths = [0]
        for bracket in re.findall(r"[A-Z]?\(|\)", text):
            if bracket == ")":
                depths.pop()
                continue
            depths.append(depths[-1] + (bracket != "("))
            if depths[-1] > _MOST_NESTED_FUNCTIONS:
                raise TooLargeError(f"{_MOST_NESTED_FUNCTIONS} nested functions")
        return text

    def finished(self, formula: Phrase) -> Phrase:
        if len(self.named) > _MOST_NAMES:
            raise TooLargeError(f"{_MOST_NAMES} names in LET")
        return self.call("LET", *chain(*self.named), formula) if self.named else formula

    def number(self, magnitude: float) -> Phrase:
        return Phrase((self.decimal(magnitude).removesuffix(".0").upper(),))

    def variable(self, column: int) -> Phrase:
        return Phrase((input_cell(column),))

    def apply(self, operator: str, *operands: Phrase) -> Phrase:
        if operator == "ceil":
            return self.apply("neg", self.apply("floor", self.apply("neg", *operands)))
        if operator == "step":
            return self.call("IF", Phrase((*operands, ">=0")), Phrase(("1",)), Phrase(("0",)))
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


def excel_formula(model: Formula, precision: int | None = None) -> str | None:
    """None if Excel would refuse it."""
    try:
        return Excel(model, precision).write()
    except TooLargeError:
        return None


def input_cell(column: int) -> str:
    """The cell of an input. Row 1 is left for the header and column A for the target."""
    letters = ""
    number = column + 2
    while number:
        number, letter = divmod(number - 1, len(ascii_uppercase))
        letters = ascii_uppercase[letter] + letters
    return f"{letters}2"
