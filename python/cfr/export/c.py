"""C99: an expression over the safe names, or a whole function."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from cfr.errors import InputError
from cfr.export.notation import Notation
from cfr.names import is_safe, unused_name

if TYPE_CHECKING:
    from cfr.model import Model


class C(Notation):
    functions: ClassVar[Mapping[str, str]] = {"abs": "fabs"}


def c_function(model: "Model", name: str = "predict", precision: int | None = None) -> str:
    """A source file that defines `double name(const double inputs[])`, for one row of inputs."""
    if not is_safe(name):
        raise InputError(f"{name!r} can't name the C function: use an identifier that is free")
    row = unused_name("inputs", model.symbols)
    body = [_declaration(model, row, column) for column in model.used] or [f"(void){row};"]
    lines = [
        "#include <math.h>",
        "",
        f"// Predicts {_quoted(model.target)} from one row of inputs.",
        f"double {name}(const double {row}[]) {{",
        *(f"    {line}" for line in body),
        f"    return {model.formula('c', precision)};",
        "}",
    ]
    return "\n".join(lines) + "\n"


def _declaration(model: "Model", row: str, column: int) -> str:
    symbol, name = model.symbols[column], model.names[column]
    comment = "" if symbol == name else f"  // {_quoted(name)}"
    return f"const double {symbol} = {row}[{column}];{comment}"


def _quoted(text: str) -> str:
    """Text that can't leave a line comment: it has no line break and doesn't end in a backslash."""
    return json.dumps(text)
