"""Python, with NumPy's functions as bare names, and SciPy's erf."""

import math
import re
from collections.abc import Callable, Mapping
from operator import add, mul, neg, sub, truediv
from typing import ClassVar

from cfr.export.notation import Notation
from cfr.export.phrase import Phrase, Precedence

# Adding 0.5 itself would carry the largest double below one half up to 1.
_ALMOST_HALF = Phrase((repr(math.nextafter(0.5, 0.0)),))

_RATIO = re.compile(r"(-?\d)\.0/(\d)\.0")

# What Python's own operators do to plain floats, with an error in place of a complex power.
_ON_FLOATS: dict[str, Callable[..., float]] = {
    "add": add,
    "sub": sub,
    "mul": mul,
    "div": truediv,
    "pow": math.pow,
    "neg": neg,
    "square": lambda base: base**2,
}


class Python(Notation):
    pi = "pi"
    functions: ClassVar[Mapping[str, str]] = {
        "asin": "arcsin",
        "acos": "arccos",
        "atan": "arctan",
        "atanh": "arctanh",
        "min": "minimum",
        "max": "maximum",
        "div": "divide",
        "pow": "power",
    }

    def apply(self, operator: str, *operands: Phrase) -> Phrase:
        if operator == "round":
            # NumPy's round takes halves to even; this takes them away from zero.
            first = again = operands[0]
            if "trunc" in first.pieces():
                first, again = self._assigned(first, "_r")
            half = self.call("copysign", _ALMOST_HALF, again)
            return self.call("trunc", super().apply("add", first, half))
        if operator == "step":
            return self.call("heaviside", *operands, Phrase(("1",)))
        phrase = super().apply(operator, *operands)
        values = [operand.value for operand in operands]
        if None in values or operator not in _ON_FLOATS:
            return phrase
        try:
            return phrase._replace(value=_ON_FLOATS[operator](*values))
        except ArithmeticError, ValueError:
            # 1.0/0.0 raises, where NumPy's function gives the infinity or NaN that predict does.
            return self.call(self.function(operator), *operands)

    def quotient_or_0(self, top: Phrase, bottom: Phrase) -> Phrase:
        """Nothing is divided by zero, so NumPy has nothing to warn of."""
        first = bottom
        if len(bottom.parts) > 1:
            first, bottom = self._assigned(bottom, "_d")
        return self.product(
            self.call("where", Phrase((first, " == 0")), Phrase(("0.0",)), top),
            "/",
            self.call("where", Phrase((bottom, " == 0")), Phrase(("1.0",)), bottom),
        )

    def _assigned(self, part: Phrase, stem: str) -> tuple[Phrase, Phrase]:
        """The part as it is given a name, and that name.

        Repeating it would multiply the text at each level of nesting. A lambda would not see the
        names that are local to an eval.
        """
        name = self.name_for(part, stem)
        return Phrase(("(", name, " := ", part, ")")), name

    def power(self, base: Phrase, exponent: Phrase) -> Phrase:
        # Integer arrays have no negative powers, so only a positive exponent loses its point.
        if exponent.value in range(2, 100):
            exponent = Phrase((f"{exponent.value:.0f}",))
        elif exponent.value and (ratio := _RATIO.fullmatch("".join(exponent.pieces()))):
            exponent = Phrase(("/".join(ratio.groups()),), Precedence.PRODUCT)
        return self.infix_power(base, "**", exponent)
