"""A search's data flags, and the training and test rows that they lead to."""

import csv
from argparse import Action, Namespace
from collections.abc import Callable
from dataclasses import replace

from cfr.cli import reading, streams
from cfr.cli.parser import Parser
from cfr.data import Dataset, RoleOptions, Selection, Table, assign_roles, match_roles, split
from cfr.data.roles import ROLES
from cfr.errors import InputError
from cfr.report.outcome import Split

FILE_FLAGS = ("--test", "--target", "--inputs", *(f"--{key}" for key in ROLES), *reading.FLAGS)
"""Those that mean nothing without a data file."""


def add_data(parser: Parser, flag: str) -> Callable[..., Action]:
    """The data file, as the first argument or after this flag. Other files may join the group."""
    add = parser.group("files")
    add("data", nargs="?", metavar="DATA", help=reading.FILE_HELP)
    add(flag, dest="train", metavar="FILE", help="the same as DATA")
    return add


def add_files(parser: Parser) -> None:
    add = add_data(parser, "--train")
    add("--test", metavar="FILE", help="rows to test on, matched by column name")


def add_arguments(parser: Parser, test_fraction: float) -> None:
    """The files come from `add_files`, or from the subcommand, as `train` and `test`."""
    add = parser.group("data (a column is a name, or a number from 1)")
    add("--target", metavar="COLUMN", help="the column to predict")
    add("--inputs", metavar="A,B", help="the columns to predict it from (default: all others)")
    for key, role in ROLES.items():
        add(f"--{key}", metavar="COLUMN", help=f"each row's {role.noun}")
    add(
        "--test-fraction",
        type=float,
        metavar="X",
        help=f"the share of rows to hold out, chosen by the seed (default: {test_fraction:g})",
    )
    parser.set_defaults(data=None, test=None, default_test_fraction=test_fraction)
    reading.add_arguments(parser)


def load(args: Namespace, rules: RoleOptions | Callable[[Table], RoleOptions], seed: int) -> Split:
    """`rules` says how this subcommand finds the roles that the user leaves open."""
    file = training_file(args, "--train")
    if args.test is not None and args.test_fraction is not None:
        raise InputError("a test file and --test-fraction both give test rows; leave one out")
    if file == args.test == "-":
        raise InputError("standard input can't be both the training and the test file")
    table = reading.read(file, args)
    chosen = select(table, args, rules(table) if callable(rules) else rules)
    del table  # which may be large
    if args.test is None:
        train, test = split_by_share(chosen.dataset, args, seed)
        return announced(Split(train, test, chosen.roles, (file,), chosen.notices))
    matched = match_roles(reading.read(args.test, args), chosen.roles)
    files, notices = (file, args.test), chosen.notices + matched.notices
    return announced(Split(chosen.dataset, matched.dataset, chosen.roles, files, notices))


def training_file(args: Namespace, flag: str) -> str:
    if (args.data is None) == (args.train is None):
        raise InputError(f"give one training file: as the first argument, or with {flag}")
    return str(args.data if args.train is None else args.train)


def select(table: Table, args: Namespace, rules: RoleOptions) -> Selection:
    inputs = rules.inputs if args.inputs is None else _names(args.inputs)
    target = rules.target if args.target is None else args.target
    per_row = {key: getattr(args, key) for key in ROLES}
    return assign_roles(table, replace(rules, target=target, inputs=inputs, **per_row))


def split_by_share(data: Dataset, args: Namespace, seed: int) -> tuple[Dataset, Dataset | None]:
    share = args.default_test_fraction if args.test_fraction is None else args.test_fraction
    return split(data, share, seed)


def announced(rows: Split) -> Split:
    streams.notify(rows.notices)
    streams.tell(f"Roles: {rows.roles}")
    return rows


def _names(text: str) -> list[str]:
    """As in a header, a name that holds a comma stands in double quotes."""
    return [name for row in csv.reader(text.splitlines(), skipinitialspace=True) for name in row]
