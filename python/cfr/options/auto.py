"""The options of the portfolio."""

from dataclasses import replace
from typing import Any

from cfr.options import common, repeats, starts, trees
from cfr.options.kinds import Integer
from cfr.options.option import Settings

# By default inverse functions, kinks and steps come only from the searches that look for them.
BRED_OPERATORS = (*trees.OPERATORS.default, "pow")

OPTIONS = (
    *common.shared(),
    common.BREADTH,
    starts.START,
    starts.TEMPLATE,
    common.MEMORY_LIMIT,
    replace(trees.OPERATORS, default=(*BRED_OPERATORS, "asin", "acos", "min", "max", "step")),
    replace(trees.MAX_SIZE, kind=Integer(1, 1_000), default=150),
    trees.MAX_DEPTH,
    trees.FORBID,
    *repeats.OPTIONS,
)


def complete(given: dict[str, Any]) -> Settings:
    settings = Settings(OPTIONS, given)
    trees.check(settings)
    return settings
