"""The options of Monte Carlo tree search."""

import math
from dataclasses import replace
from typing import Any

from cfr.options import common, repeats, starts, trees
from cfr.options.kinds import Integer, Real
from cfr.options.option import Option, Settings

# fmt: off
OPTIONS = (
    common.PRESET,
    *common.shared(replace(common.SEED, flags="-s --seed")),
    common.BREADTH,
    starts.START,
    common.MEMORY_LIMIT,
    replace(trees.OPERATORS,
            default=("add", "sub", "mul", "div", "pow",
                     "square", "sqrt", "exp", "log", "sin", "cos"),
            classic=("add", "sub", "mul", "div", "pow", "cos", "sin", "log")),
    replace(trees.MAX_SIZE, flags="-d --max-size", kind=Integer(1, 1_000), classic=7),
    trees.MAX_DEPTH,
    trees.FORBID,
    Option("iterations", "-i --iterations", Integer(1, 2_000_000_000), None,
           "playouts; by default as many as a fixed amount of work allows", classic=50_000),
    Option("exploration", "--exploration", Real(0), 0.5,
           "the constant of the upper confidence bound", classic=math.sqrt(2)),
    Option("nesting", "--nesting", Integer(0, 3), 0,
           "use nested Monte Carlo search of this level in place of the tree search"),
    *repeats.OPTIONS,
)
# fmt: on


def complete(given: dict[str, Any]) -> Settings:
    settings = Settings(OPTIONS, given)
    trees.check(settings)
    if settings.nesting and settings.classic:
        settings.refuse("{nesting} needs the default {preset}")
    if settings.nesting and "exploration" in settings.given:
        settings.refuse("{exploration} is for the tree search, which {nesting} replaces")
    return settings
