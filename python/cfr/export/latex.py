"""LaTeX for math mode. It needs the amsmath package."""

from collections.abc import Mapping
from typing import ClassVar

from cfr.export.latex_names import typeset_names
from cfr.export.notation import Notation
from cfr.export.phrase import Phrase, Precedence
from cfr.expression.formula import Formula

_DIV0 = r"\operatorname{div}_0"
_DIV0_CASES = r"\begin{cases} a/b & b \neq 0 \\ 0 & b = 0 \end{cases}"
_FENCES = {
    "sqrt": (r"\sqrt{", "}"),
    "abs": (r"\left|", r"\right|"),
    "floor": (r"\left\lfloor ", r"\right\rfloor"),
    "step": (r"\left[", r" \geq 0\right]"),
    "ceil": (r"\left\lceil ", r"\right\rceil"),
}


class Latex(Notation):
    pi = r"\pi"
    brackets = (r"\left(", r"\right)")
    functions: ClassVar[Mapping[str, str]] = {
        "div0": _DIV0,
        "log": r"\ln",
        "asin": r"\arcsin",
        "acos": r"\arccos",
        "atan": r"\arctan",
    } | {name: rf"\{name}" for name in ("exp", "sin", "cos", "tanh", "min", "max")}
    negated_level = Precedence.PRODUCT

    def __init__(self, model: Formula, precision: int | None) -> None:
        super().__init__(model, precision)
        self.names = typeset_names(model.names)
        # Nested in \frac, each level would be smaller than the last.
        self.bar = r"\cfrac{" if self.count("div") > 1 else r"\frac{"

    def finished(self, formula: Phrase) -> Phrase:
        definition = rf", \quad {_DIV0}(a, b) = {_DIV0_CASES}"
        return Phrase((formula, definition)) if self.count("div0") else formula

    def number(self, magnitude: float) -> Phrase:
        mantissa, _, exponent = self.decimal(magnitude).partition("e")
        if not exponent:
            return Phrase((mantissa.removesuffix(".0"),))
        return Phrase((rf"{mantissa} \times 10^{{{int(exponent)}}}",), Precedence.PRODUCT)

    def variable(self, column: int) -> Phrase:
        # Without brackets, the square of m⁻³ would read as a 32nd power.
        is_word = self.model.names[column].isidentifier()
        return Phrase((self.names[column],), Precedence.ATOM if is_word else Precedence.POWER)

    def apply(self, operator: str, *operands: Phrase) -> Phrase:
        if operator in _FENCES:
            opening, closing = _FENCES[operator]
            return Phrase((opening, *operands, closing))
        match operator, operands:
            case "mul", (left, right):
                # Side by side, 2 and 3 would read as 23, and 2 and a fraction as a mixed number.
                start = next(self.bound(right, Precedence.POWER).pieces())
                needs_dot = start[0].isdigit() or start == self.bar
                return self.product(left, r" \cdot " if needs_dot else r"\,", right)
            case "div", (top, bottom):
                parts = (self.bar, top.unsigned(), "}{", bottom, "}")
                return Phrase(parts, Precedence.POWER, top.negative)
        return super().apply(operator, *operands)

    def power(self, base: Phrase, exponent: Phrase) -> Phrase:
        return Phrase((self.bound(base, Precedence.ATOM), "^{", exponent, "}"), Precedence.POWER)

    def function(self, operator: str) -> str:
        return self.functions.get(operator, rf"\operatorname{{{operator}}}")
