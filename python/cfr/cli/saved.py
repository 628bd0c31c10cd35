"""The flags that choose a saved model or team."""

from argparse import Namespace

from cfr.cli.parser import Parser, checked
from cfr.errors import InputError
from cfr.model import Model, Team
from cfr.options import Option
from cfr.options.kinds import Integer, Real
from cfr.storage import load_any, load_models

_OPTIONS = (
    Option(
        "size", "--size", Integer(1), None, "the front's model of this size, not the chosen one"
    ),
    Option(
        "base",
        "-b --base",
        Real(0, above=True),
        None,
        "the base of a continued logarithm from CFR 2.5.1, which doesn't record it",
    ),
)


def add_arguments(parser: Parser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model.json, Sol.json or team file")
    parser.add_options("model", _OPTIONS)


def load(args: Namespace) -> Model | Team:
    choice = checked(args, _OPTIONS)
    found = load_any(args.model, choice.base)
    if choice.size is not None:
        if isinstance(found, Team):
            raise InputError(f"{args.model} holds a team, which has no front; leave out --size")
        by_size = {each.size: each for each in load_models(args.model, choice.base)}
        if choice.size not in by_size:
            sizes = ", ".join(map(str, by_size))
            raise InputError(f"{args.model} has no model of that size; give --size one of {sizes}")
        found = by_size[choice.size]
    bases = [model.fraction and model.fraction.base for model in members(found)]
    if choice.base not in (None, *bases):
        raise InputError(f"{args.model} records its own base, or has none; leave out -b")
    return found


def members(found: Model | Team) -> tuple[Model, ...]:
    return found.models if isinstance(found, Team) else (found,)
