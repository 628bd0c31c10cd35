"""Rows from a function that the user has written down, at points drawn from a grid."""

import math
from argparse import Namespace
from collections.abc import Sequence
from itertools import accumulate
from operator import mul
from typing import Any

import numpy as np

from cfr.base.typing import Floats
from cfr.base.wording import counted, listed
from cfr.cli import loading, streams
from cfr.cli.parser import Parser, checked
from cfr.data import Dataset, Roles
from cfr.data.checks import MIN_ROWS
from cfr.errors import InputError
from cfr.expression.parsing import parse_formula
from cfr.model import Model
from cfr.options import Option, Settings
from cfr.options.common import PRESET
from cfr.options.kinds import Integer, ListOf, Real
from cfr.report.outcome import Split

_MOST_VALUES = 10_000_000
_ENDS = ListOf(Real(-1e100, 1e100))
# fmt: off
_OPTIONS = (
    Option("input_count", "-v --nvariables", Integer(1, 100), None,
           "the number of inputs; by default the function's own"),
    Option("lower", "--lower", _ENDS, (-10,), "the grid's start: one for all inputs, or for each"),
    Option("upper", "--upper", _ENDS, (10,), "its end, likewise"),
    Option("points", "--points", ListOf(Integer(2, 1_000_000)), (100,), "its points, likewise"),
    Option("samples", "--samples", Integer(MIN_ROWS, 1_000_000), 1_000,
           "distinct rows to draw from the grid by the seed, or all if it has fewer", classic=50),
)
# fmt: on
FLAGS = tuple(flag for option in _OPTIONS for flag in option.flags.split())


def add_arguments(parser: Parser) -> None:
    function = parser.group("function")(
        "-o",
        "--function",
        nargs="+",
        metavar="FUNCTION",
        help="the function to find, as 'x^2 + 1' or in prefix tokens: add pow x 2 1",
    )
    parser.formula_flags.update(function.option_strings)
    parser.add_options("grid", _OPTIONS)


def load(args: Namespace, search: Settings) -> tuple[Model, Split]:
    """The function, and the rows where it is finite."""
    choice = checked(args, [*_OPTIONS, PRESET])
    function = _function(" ".join(args.function), choice)
    X = draw(_axes(choice, function.names), choice.samples, search.seed)
    y = function.predict(X)
    is_finite = np.isfinite(y)
    if (kept := int(is_finite.sum())) < MIN_ROWS:
        raise InputError(
            f"the function is finite on {kept} of {counted(len(y), 'sample')}, and a fit needs "
            f"{MIN_ROWS}; change --lower and --upper"
        )
    notices = []
    if "samples" in choice.given and len(y) < choice.samples:
        notices.append(f"the grid has only {len(y):,} points; raise --points for more samples")
    if kept < len(y):
        dropped = f"{len(y) - kept:,} of {len(y):,} samples"
        notices.append(f"dropped {dropped}, where the function isn't finite")
    data = Dataset(X, y, function.names, function.target).take(is_finite)
    train, test = loading.split_by_share(data, args, search.seed)
    streams.tell(f"Function: {function.target} = {function}")
    rows = Split(train, test, Roles(data.target, data.names), notices=tuple(notices))
    return function, loading.announced(rows)


def draw(axes: Sequence[Floats], samples: int, seed: int) -> Floats:
    """Distinct points of the grid with these axes, which is never built."""
    random, shape = np.random.default_rng(seed), [len(axis) for axis in axes]
    # As many axes as one integer can number make the rows distinct. The rest are drawn freely.
    sizes = [size for size in accumulate(shape, mul) if size < 2**62]
    cells = np.sort(random.choice(sizes[-1], min(samples, sizes[-1]), replace=False))
    numbered = np.unravel_index(cells, shape[: len(sizes)])
    free = [random.integers(points, size=len(cells)) for points in shape[len(sizes) :]]
    return np.column_stack([axis[at] for axis, at in zip(axes, [*numbered, *free], strict=True)])


def _function(text: str, choice: Settings) -> Model:
    expression, names = parse_formula(text, choice.input_count or 1)
    if choice.input_count not in (None, len(names)):
        raise InputError(
            f"-v is {choice.input_count}, but the function has {len(names)} inputs "
            f"({listed(names)}); raise it or leave it out"
        )
    return Model(expression, names, f"f({', '.join(names)})")


def _axes(choice: Settings, names: Sequence[str]) -> list[Floats]:
    def for_each_input(option: str) -> Any:
        values = getattr(choice, option)
        if len(values) not in (1, len(names)):
            raise InputError(
                f"--{option} has {len(values)} values; give one, or one for each of {listed(names)}"
            )
        return np.broadcast_to(values, len(names))

    lower, upper, points = map(for_each_input, ("lower", "upper", "points"))
    if (lower >= upper).any():
        raise InputError("--lower must be below --upper, for each input; change one of them")
    rows = max(min(choice.samples, math.prod(points.tolist())), int(points.max()))
    if rows * len(names) > _MOST_VALUES:
        raise InputError(
            f"{rows:,} values for each of {len(names):,} inputs are above the limit of "
            f"{_MOST_VALUES:,} in all; lower --samples or --points"
        )
    return list(map(np.linspace, lower, upper, points, strict=False))
