"""Print the formula of a saved model, or of each member of a team, in another notation."""

from argparse import Namespace
from dataclasses import replace

from cfr.cli import saved, streams
from cfr.cli.parser import Parser, checked
from cfr.cli.search import PRECISION
from cfr.export import FORMATS, c_function
from cfr.model import Model, Team
from cfr.options import Option
from cfr.options.kinds import Choice
from cfr.report.digits import digits_in_box, rounding_notices
from cfr.report.formulas import legend

_OPTIONS = (
    Option("format", "--format", Choice((*FORMATS, "sympy")), "python", "the notation"),
    replace(PRECISION, flags="-prec --out-prec", help="digits, 1 to 18; by default all"),
)


def add_arguments(parser: Parser) -> None:
    saved.add_arguments(parser)
    parser.add_options("formula", _OPTIONS)


def run(args: Namespace) -> int:
    choice, found = checked(args, _OPTIONS), saved.load(args)
    models, digits = saved.members(found), choice.precision
    for index, model in enumerate(models):
        function = f"predict_{index}" if isinstance(found, Team) else "predict"
        streams.show(_text(model, choice.format, digits, function).rstrip("\n") + "\n")
    if meanings := legend(models, choice.format):
        streams.tell(meanings)
    if digits is not None:
        needed = max(digits_in_box(model, digits) for model in models)
        streams.notify(rounding_notices(digits, needed))
    return 0


def _text(model: Model, format: str, digits: int | None, function: str) -> str:
    if format == "c":
        return c_function(model, function, digits)
    if format == "sympy":
        from cfr.export.symbolic import sympy_text  # SymPy is slow to import

        return sympy_text(model, digits)
    return model.formula(format, digits)
