"""C99 that is C++ too: an expression over the safe names, or a whole function."""

import json
import re
from collections.abc import Mapping
from typing import ClassVar

from cfr.errors import InputError
from cfr.export.notation import Notation
from cfr.export.phrase import Phrase
from cfr.expression.formula import Formula
from cfr.expression.names import is_safe, unused_name

_IS_ZERO = " == 0.0 ? 0.0 : "
_MOST_NESTED_TESTS = 2_000
_MORE_GLOBALS = ("main", "j0", "j1", "jn", "y0", "y1", "yn", "drem", "exp10", "scalb", "signgam")


class C(Notation):
    functions: ClassVar[Mapping[str, str]] = {"abs": "fabs"}

    def quotient_or_0(self, top: Phrase, bottom: Phrase) -> Phrase:
        # An expression can't name its divisor, so each level of nesting doubles the text.
        if sum(piece == _IS_ZERO for piece in bottom.pieces()) > _MOST_NESTED_TESTS:
            raise InputError("div0 is nested too deeply for one C expression: use c_function")
        return Phrase(("(", bottom, _IS_ZERO, self.apply("div", top, bottom), ")"))


class _Body(C):
    """Calls a function of the same file for div0."""

    def __init__(self, model: Formula, precision: int | None, div0: str) -> None:
        super().__init__(model, precision)
        self.div0 = div0

    def quotient_or_0(self, top: Phrase, bottom: Phrase) -> Phrase:
        return self.call(self.div0, top, bottom)

    def helpers(self) -> list[str]:
        head = f"static double {self.div0}(double a, double b)"
        return [f"{head} {{ return b{_IS_ZERO}a/b; }}", ""] if self.count("div0") else []


def c_function(model: Formula, name: str = "predict", precision: int | None = None) -> str:
    """A source file that defines `double name(const double inputs[])`, for one row of inputs."""
    if not is_safe(name) or _is_declared(name):
        raise InputError(f"{name!r} can't name the C function: use an identifier that is free")
    row = unused_name("inputs", model.symbols)
    body = [_declaration(model, row, column) for column in model.used] or [f"(void){row};"]
    value = _Body(model, precision, unused_name(f"{name}_div0", model.symbols))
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
