"""A model's formula as text. To add a format, write its Notation and list it in FORMATS."""

from cfr.errors import InputError
from cfr.export.c import C, c_function
from cfr.export.excel import Excel
from cfr.export.latex import Latex
from cfr.export.notation import Notation
from cfr.export.python import Python
from cfr.export.rational import Rational
from cfr.expression.formula import Formula

__all__ = ["FORMATS", "c_function", "formula"]

FORMATS: dict[str, type[Notation]] = {
    "python": Python,
    "latex": Latex,
    "excel": Excel,
    "c": C,
    "rational": Rational,
}


def formula(model: Formula, format: str = "python", precision: int | None = None) -> str:
    if not isinstance(format, str) or format not in FORMATS:
        raise InputError(f"unknown format {format!r}: use one of {', '.join(FORMATS)}")
    return FORMATS[format](model, precision).write()
