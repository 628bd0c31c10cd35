"""Search for a formula by Monte Carlo tree search, from a data file or from a function's values."""

from argparse import Namespace
from collections.abc import Container
from functools import partial

from cfr.cli import grid, loading
from cfr.cli.parser import Parser
from cfr.cli.search import SearchCommand
from cfr.data import RoleOptions
from cfr.errors import InputError
from cfr.report import history

_COMMAND = SearchCommand("mcts", short_flags={"--out-dir": "-l"}, shows_history=True)


def add_arguments(parser: Parser) -> None:
    parser.usage = "%(prog)s DATA [flags]\n       %(prog)s -o FUNCTION [flags]"
    loading.add_files(parser)
    grid.add_arguments(parser)
    _COMMAND.add_arguments(parser)


def run(args: Namespace) -> int:
    has_file = args.data is not None or args.train is not None
    if has_file == (args.function is not None):
        raise InputError("give either a data file as the first argument, or a function with -o")
    engine = _COMMAND.engine(args)
    if has_file:
        _refuse_any(args, grid.FLAGS, "a function from -o, not a data file")
        truth, rows = None, loading.load(args, RoleOptions(), engine.settings.seed)
    else:
        _refuse_any(args, loading.FILE_FLAGS, "a data file, not a function from -o")
        truth, rows = grid.load(args, engine.settings)
    return _COMMAND.fit(args, engine, rows, partial(history.write_files, truth=truth))


def _refuse_any(args: Namespace, flags: Container[str], purpose: str) -> None:
    for flag in args.typed_flags:
        if flag in flags:
            raise InputError(f"{flag} is for {purpose}; leave it out")
