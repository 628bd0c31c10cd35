"""Find the best formula that all the searches can find together."""

from argparse import Namespace

from cfr.cli import loading
from cfr.cli.parser import Parser
from cfr.cli.search import SearchCommand
from cfr.data import RoleOptions

_COMMAND = SearchCommand("auto")


def add_arguments(parser: Parser) -> None:
    parser.usage = "%(prog)s DATA [--target COLUMN] [--test FILE] [flags]"
    loading.add_files(parser)
    _COMMAND.add_arguments(parser)


def run(args: Namespace) -> int:
    engine = _COMMAND.engine(args)
    return _COMMAND.fit(args, engine, loading.load(args, RoleOptions(), engine.settings.seed))
