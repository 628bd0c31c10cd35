"""Print a saved model's formula in another notation."""

from argparse import Namespace
from dataclasses import replace

from cfr.cli import saved, streams
from cfr.cli.parser import Parser, checked
from cfr.cli.search import PRECISION
from cfr.export import FORMATS, c_function
from cfr.model import Model
from cfr.options import Option
from cfr.options.kinds import Choice
from cfr.report.digits import digits_in_box, rounding_notices
from cfr.report.formulas import cell_legend, name_legend

_OPTIONS = (
    Option("format", "--format", Choice((*FORMATS, "sympy")), "python", "the notation"),
    replace(PRECISION, flags="-prec --out-prec", help="digits, 1 to 18; by default all"),
)


def add_arguments(parser: Parser) -> None:
    saved.add_arguments(parser)
    parser.add_options("formula", _OPTIONS)


def run(args: Namespace) -> int:
    choice, model = checked(args, _OPTIONS), saved.model(args)
    digits = choice.precision
    streams.show(_text(model, choice.format, digits).rstrip("\n") + "\n")
    if legend := (cell_legend if choice.format == "excel" else name_legend)(model):
        streams.tell(f"where {legend}")
    if digits is not None:
        streams.notify(rounding_notices(digits, digits_in_box(model, digits)))
    return 0


def _text(model: Model, format: str, digits: int | None) -> str:
    if format == "c":
        return c_function(model, precision=digits)
    if format == "sympy":
        expression = model.to_sympy()
        return str(expression if digits is None else expression.evalf(digits))
    return model.formula(format, digits)
