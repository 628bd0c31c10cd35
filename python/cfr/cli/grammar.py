"""Search a grammar's models, with the flags of HEAL.EquationSearch."""

from argparse import Namespace

import numpy as np

from cfr.base.wording import listed
from cfr.cli import loading, reading
from cfr.cli.parser import Parser, checked
from cfr.cli.search import SearchCommand
from cfr.data import Dataset, RoleOptions
from cfr.data.splits import split_by_ranges
from cfr.errors import InputError
from cfr.options import Option
from cfr.options.kinds import Boolean, Integer, ListOf
from cfr.report import listing
from cfr.report.outcome import Split

_COMMAND = SearchCommand("grammar")
_RANGE = ListOf(Integer(0), ":", 2)
_ROW_OPTIONS = (
    Option("train_rows", "--train", _RANGE, None, "by default all but the test rows"),
    Option("test_rows", "--test", _RANGE, None, "by default those after the training rows"),
    Option("shuffle", "--shuffle", Boolean(), False, "shuffle the rows first, by the seed"),
)


def add_arguments(parser: Parser) -> None:
    parser.usage = "%(prog)s DATA [--target COLUMN] [--train FIRST:LAST] [flags]"
    add = loading.add_data(parser, "--dataset")
    add(
        "--list", metavar="FILE", help="write every model that was visited, with its scores, as CSV"
    )
    tweaks = {name: {"metavar": "FIRST:LAST"} for name in ("train_rows", "test_rows")}
    parser.add_options("rows (counted from 0, with both ends included)", _ROW_OPTIONS, tweaks)
    parser.group("noise")(
        "--noise-sigma",
        metavar="X|COLUMN",
        help="the errors' known size, as a number or a column's name; by default it is estimated",
    )
    _COMMAND.add_arguments(parser)


def run(args: Namespace) -> int:
    if args.noise_sigma is not None and args.dy is not None:
        raise InputError("--noise-sigma and --dy both give the size of the errors; leave one out")
    sigma, sigma_column = _number_or_name(args.noise_sigma)
    engine = _COMMAND.engine(args, noise_sigma=sigma, listing=args.list is not None)
    rows = _load(args, sigma_column, engine.settings.seed)
    if args.list is None:
        return _COMMAND.fit(args, engine, rows)
    return _COMMAND.fit(args, engine, rows, listing.write_file, listing.copies(args.list))


def _number_or_name(text: str | None) -> tuple[float | None, str | None]:
    try:
        return None if text is None else float(text), None
    except ValueError:
        return None, text


def _load(args: Namespace, sigma_column: str | None, seed: int) -> Split:
    file = loading.training_file(args, "--dataset")
    table = reading.read(file, args)
    if sigma_column is not None:
        if table.find(sigma_column) is None:
            raise table.no_column(
                sigma_column,
                f"give --noise-sigma a number such as 0.1, or one of {listed(table.numeric_names)}",
            )
        args.dy = sigma_column
    chosen = loading.select(table, args, RoleOptions())
    train, test = _divide(chosen.dataset, args, seed)
    return loading.announced(Split(train, test, chosen.roles, (file,), chosen.notices))


def _divide(data: Dataset, args: Namespace, seed: int) -> tuple[Dataset, Dataset | None]:
    choice = checked(args, _ROW_OPTIONS)
    if choice.shuffle:
        data = data.take(np.random.default_rng(seed).permutation(len(data.y)))
    if choice.train_rows is None and choice.test_rows is None:
        return loading.split_by_share(data, args, seed)
    if args.test_fraction is not None:
        flag = "--test" if choice.test_rows else "--train"
        raise InputError(f"{flag} and --test-fraction both give test rows; leave one out")

    return split_by_ranges(data, choice.train_rows, choice.test_rows)
