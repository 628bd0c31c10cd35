"""Search for a formula by genetic programming. By default the target is the last column."""

from argparse import Namespace

from cfr.base.wording import counted, listed
from cfr.cli import loading
from cfr.cli.parser import Parser, checked
from cfr.cli.search import SearchCommand
from cfr.data import RoleOptions
from cfr.errors import InputError
from cfr.options import Option
from cfr.options.kinds import Integer
from cfr.report import generations

_INPUT_COUNT = Option(
    "input_count",
    "--nvariables",
    Integer(1),
    None,
    "the number of inputs, to check the file against",
)
_COMMAND = SearchCommand("gp")


def add_arguments(parser: Parser) -> None:
    parser.usage = "%(prog)s DATA [--test FILE] [--out OUT] [flags]"
    loading.add_files(parser)
    parser.group("statistics")(
        "--out", help="write a log to OUT, and each generation's figures to OUT.csv and OUT.png"
    )
    parser.add_options("checks", [_INPUT_COUNT])
    _COMMAND.add_arguments(parser)


def run(args: Namespace) -> int:
    expected = checked(args, [_INPUT_COUNT]).input_count
    engine = _COMMAND.engine(args, statistics=args.out is not None)
    rows = loading.load(args, RoleOptions(default_target="last"), engine.settings.seed)
    inputs = rows.roles.inputs
    if expected not in (None, len(inputs)):
        raise InputError(
            f"--nvariables is {expected}, but the data has {counted(len(inputs), 'input')} "
            f"({listed(inputs)}); correct it or leave it out"
        )
    if args.out is None:
        return _COMMAND.fit(args, engine, rows)
    return _COMMAND.fit(args, engine, rows, generations.write_files, generations.copies(args.out))
