"""The table of subcommands, and how a command ends."""

import sys
from collections.abc import Sequence
from importlib import import_module

from cfr import _core
from cfr.base.signals import sigterm_as_ctrl_c
from cfr.base.version import __version__
from cfr.cli import streams
from cfr.cli.parser import Parser
from cfr.errors import InputError

# Each name is a module of this package. Without one, the command is `fraction`.
SUBCOMMANDS = {
    "auto": "find a formula with all the searches together",
    "gp": "search for a formula by genetic programming",
    "grammar": "search a grammar's models, and choose by description length",
    "mcts": "search for a formula by Monte Carlo tree search",
    "fit": "fit the parameters of your own formula, with standard errors",
    "predict": "apply a saved model to a data file",
    "export": "print a saved model as code or LaTeX",
}

_HINT = "give a data file, as in: python -m cfr -t data.csv (--help lists flags and subcommands)"


def run(argv: Sequence[str] | None) -> int:
    streams.escape_what_cannot_be_encoded()
    with streams.warnings_as_notices(), sigterm_as_ctrl_c() as sigterm:
        status = _status_of(list(sys.argv[1:] if argv is None else argv))
    return streams.TERMINATED if status == streams.INTERRUPTED and sigterm.received else status


def _status_of(words: list[str]) -> int:
    try:
        return _dispatch(words)
    except InputError as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.filename or 'output'}: {error.strerror}")
    except MemoryError:
        return _refuse("out of memory; give fewer rows or columns")
    except KeyboardInterrupt:
        streams.tell("cfr: interrupted")
        return streams.INTERRUPTED


def _dispatch(words: list[str]) -> int:
    if not words:
        raise InputError(_HINT)
    if words[0] in SUBCOMMANDS:
        name = words.pop(0)
        command = import_module(f"cfr.cli.{name}")
        parser = Parser(f"python -m cfr {name}", command.__doc__)
    elif words[0].startswith("-"):
        command = import_module("cfr.cli.fraction")
        listing = "".join(f"\n  {name:<10}{job}" for name, job in SUBCOMMANDS.items())
        parser = Parser("python -m cfr", f"{command.__doc__}\n\nsubcommands:{listing}")
    else:
        raise InputError(
            f"{words[0]!r} is not a subcommand ({', '.join(SUBCOMMANDS)}); "
            "to fit a data file, put -t before it"
        )
    parser.add_argument("-V", "--version", action="version", version=_version())
    command.add_arguments(parser)
    try:
        args = parser.read(words)
    except SystemExit:  # argparse has printed the help or the version
        streams.show("")
        return 0
    return int(command.run(args))


def _version() -> str:
    threading = "OpenMP" if _core.HAS_OPENMP else "single-threaded"
    return f"cfr {__version__} ({_core.INSTRUCTION_SET}, {threading})"


def _refuse(message: str) -> int:
    streams.tell(f"cfr: {' '.join(message.splitlines())}")
    return streams.MISTAKE
