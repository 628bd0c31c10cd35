"""Fit a continued fraction to a table, with the flags of CFR 2.5.1."""

from argparse import Namespace

from cfr.cli import reading
from cfr.cli.parser import Parser, checked
from cfr.cli.search import SearchCommand
from cfr.data import RoleOptions
from cfr.errors import InputError
from cfr.options import Option
from cfr.options.kinds import Switch
from cfr.report.run_files import write_run_files

_LAST_IS_WEIGHT = Option(
    "sample_weight", "-sw --samp-weight", Switch(), False, "the last column is a weight"
)
_COMMAND = SearchCommand(
    "cfr",
    test_fraction=0.2,
    short_flags={"--out-prec": "-prec", "--verbose": "-v", "--log": "-log"},
    tweaks={"init": {"nargs": "+", "metavar": ("NAME", "FILE")}},
    compact_front=True,
    write_files=write_run_files,
)


def add_arguments(parser: Parser) -> None:
    parser.usage = "%(prog)s -t TRAIN [-T TEST] [flags]\n       %(prog)s SUBCOMMAND ..."
    add = parser.add_argument_group("files").add_argument
    add("-t", "--train", required=True, help=reading.FILE_HELP)
    add("-T", "--Test", dest="test", help="rows to test on, matched by column name")
    parser.add_options("weights", [_LAST_IS_WEIGHT])
    _COMMAND.add_arguments(parser)


def run(args: Namespace) -> int:
    _separate_start(args)
    last_is_weight = checked(args, [_LAST_IS_WEIGHT]).sample_weight
    if last_is_weight and args.weights is not None:
        raise InputError("-sw and --weights both name the weight column; leave one out")
    rules = RoleOptions(default_target="first", reserved_names=True, last_is_weight=last_is_weight)
    return _COMMAND.run(args, rules)


def _separate_start(args: Namespace) -> None:
    """`-p sol FILE` stands for two options."""
    if args.init is None:
        return
    args.init, *files = args.init
    if len(files) + (args.start is not None) > 1:
        raise InputError("give one saved solution: as -p sol FILE, -p linreg FILE or --start FILE")
    if files:
        args.start = files[0]
