"""Fit a continued fraction to a table, with the flags of CFR 2.5.1."""

from argparse import Namespace
from dataclasses import replace
from functools import partial

from cfr.cli import loading, reading
from cfr.cli.parser import Parser, checked
from cfr.cli.search import SearchCommand
from cfr.data import RoleOptions, Table
from cfr.errors import InputError
from cfr.options import Option, Settings
from cfr.options.kinds import Boolean
from cfr.report.run_files import write_run_files

_SAMPLE_WEIGHT = Option(
    "sample_weight",
    "-sw --samp-weight",
    Boolean(),
    False,
    "the last column is a weight; classic: the column w, if there is one",
)
_RULES = RoleOptions(default_target="first", reserved_names=True)
_COMMAND = SearchCommand(
    "cfr",
    test_fraction=0.2,
    short_flags={"--out-prec": "-prec", "--verbose": "-v", "--log": "-log"},
    tweaks={"init": {"nargs": "+", "metavar": ("NAME", "FILE")}},
    compact_front=True,
)


def add_arguments(parser: Parser) -> None:
    parser.usage = "%(prog)s -t TRAIN [-T TEST] [flags]\n       %(prog)s SUBCOMMAND ..."
    add = parser.group("files")
    add("-t", "--train", required=True, help=reading.FILE_HELP)
    add("-T", "--Test", dest="test", help="rows to test on, matched by column name")
    parser.add_options("weights", [_SAMPLE_WEIGHT])
    _COMMAND.add_arguments(parser)


def run(args: Namespace) -> int:
    _separate_start(args)
    is_weighted = checked(args, [_SAMPLE_WEIGHT]).sample_weight
    if is_weighted and args.weights is not None:
        raise InputError("-sw and --weights both name the weight column; leave one out")
    engine = _COMMAND.engine(args)
    settings = engine.settings
    if settings.classic and settings.leave_one_out:
        args.default_test_fraction = 0.0
    rows = loading.load(args, partial(_rules, settings, is_weighted), settings.seed)
    return _COMMAND.fit(args, engine, rows, write_run_files)


def _rules(settings: Settings, is_weighted: bool, table: Table) -> RoleOptions:
    """The classic preset follows the source of CFR 2.5.1, and the default its README."""
    if not settings.classic:
        return replace(_RULES, last_is_weight=is_weighted)
    return replace(
        _RULES,
        first_is_target=True,
        last_is_weight=is_weighted and "w" not in table.names[1:],
        ignores_w=not is_weighted and settings.objective != "mwe",
    )


def _separate_start(args: Namespace) -> None:
    """`-p sol FILE` stands for two options."""
    if args.init is None:
        return
    args.init, *files = args.init
    if len(files) + (args.start is not None) > 1:
        raise InputError("give one saved solution: as -p sol FILE, -p linreg FILE or --start FILE")
    if files:
        args.start = files[0]
