"""C99 that is C++ too: an expression over the safe names, or a whole function."""

import json
import re
from collections.abc import Mapping
from typing import ClassVar

from cfr import _core
from cfr.errors import InputError
from cfr.export.notation import Notation
from cfr.export.phrase import Phrase
from cfr.expression.formula import Formula
from cfr.expression.names import is_safe, unused_name

_THEN = " ? "
# C's own fmin and fmax would drop a NaN.
_CHOICES = {
    "div0": ("{b} == 0.0", "0.0 : {quotient}"),
    "min": ("{a} < {b} || isnan({a})", "{a} : {b}"),
    "max": ("{a} > {b} || isnan({a})", "{a} : {b}"),
    "step": ("isnan({a})", "NAN : 1.0*({a} >= 0.0)"),
}
_MOST_NESTED_TESTS = 2_000
_MORE_GLOBALS = ("main", "j0", "j1", "jn", "y0", "y1", "yn", "drem", "exp10", "scalb", "signgam")


class C(Notation):
    functions: ClassVar[Mapping[str, str]] = {"abs": "fabs"}

    def apply(self, operator: str, *operands: Phrase) -> Phrase:
        if operator in _CHOICES:
            return self.choose(operator, *operands)
        return super().apply(operator, *operands)

    def choose(self, operator: str, *operands: Phrase) -> Phrase:
        choice = _THEN.join(_CHOICES[operator])
        # An expression can't name an operand, so each level of nesting multiplies the text.
        repeated = operands[-1:] if operator == "div0" else operands
        if sum(_THEN in piece for each in repeated for piece in each.pieces()) > _MOST_NESTED_TESTS:
            raise InputError(
                f"{operator} is nested too deeply for one C expression: use c_function"
            )
        a, b = operands[0], operands[-1]
        values = {"a": a, "b": b, "quotient": self.apply("div", a, b)}
        return Phrase(("(", *(values.get(part, part) for part in re.split("[{}]", choice)), ")"))


class _Body(C):
    """Calls a function of the same file for each operator that chooses between values."""

    def __init__(self, model: Formula, precision: int | None, prefix: str) -> None:
        super().__init__(model, precision)
        used = filter(self.count, _CHOICES)
        self.helper_names = {each: unused_name(f"{prefix}_{each}", model.symbols) for each in used}

    def choose(self, operator: str, *operands: Phrase) -> Phrase:
        return self.call(self.helper_names[operator], *operands)

    def helpers(self) -> list[str]:
        lines = []
        for operator, name in self.helper_names.items():
            operands = ", ".join(f"double {each}" for each in "ab"[: _core.OPERATORS[operator]])
            value = _THEN.join(_CHOICES[operator]).format(a="a", b="b", quotient="a/b")
            lines += [f"static double {name}({operands}) {{ return {value}; }}", ""]
        return lines


def c_function(model: Formula, name: str = "predict", precision: int | None = None) -> str:
    """A source file that defines `double name(const double inputs[])`, for one row of inputs."""
    if not is_safe(name) or _is_declared(name):
        raise InputError(f"{name!r} can't name the C function: use an identifier that is free")
    row = unused_name("inputs", model.symbols)
    body = [_declaration(model, row, column) for column in model.used] or [f"(void){row};"]
    value = _Body(model, precision, name)
    lines = [
        "#include <math.h>",
        "",
        *value.helpers(),
        f"// Predicts {_quoted(model.target)} from one row of inputs.",
        f"double {name}(const double {row}[]) {{",
        *(f"    {line}" for line in body),
        f"    return {value.write()};",
        "}",
    ]
    return "\n".join(lines) + "\n"


def _is_declared(name: str) -> bool:
    """By math.h, as expf is. An input may hide such a name, but a function would clash with it."""
    stem = re.sub(r"(l|f|f\d+x?)$", "", name)
    return stem in _MORE_GLOBALS or (len(stem) > 2 and not is_safe(stem))


def _declaration(model: Formula, row: str, column: int) -> str:
    symbol, name = model.symbols[column], model.names[column]
    comment = "" if symbol == name else f"  // {_quoted(name)}"
    return f"const double {symbol} = {row}[{column}];{comment}"


def _quoted(text: str) -> str:
    """Text that can't leave a line comment: it has no line break and doesn't end in a backslash."""
    return json.dumps(text)
