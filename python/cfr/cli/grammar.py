"""Search a grammar's models, with the flags of HEAL.EquationSearch."""

from argparse import Namespace

from cfr.base.wording import listed
from cfr.cli import loading, reading, row_ranges
from cfr.cli.parser import Parser
from cfr.cli.search import SearchCommand
from cfr.data import RoleOptions
from cfr.errors import InputError
from cfr.report import listing
from cfr.report.outcome import Rows

_COMMAND = SearchCommand("grammar")


def add_arguments(parser: Parser) -> None:
    parser.usage = "%(prog)s DATA [--target COLUMN] [--train FIRST:LAST] [flags]"
    add = loading.add_data(parser, "--dataset")
    add(
        "--list", metavar="FILE", help="write every model that was visited, with its scores, as CSV"
    )
    row_ranges.add_arguments(parser)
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


def _load(args: Namespace, sigma_column: str | None, seed: int) -> Rows:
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
    train, test = row_ranges.divide(chosen.dataset, args, seed)
    return loading.announced(Rows(train, test, chosen.roles, (file,), chosen.notices))
