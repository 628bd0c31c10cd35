"""The options of the portfolio."""

from dataclasses import replace
from typing import Any

from cfr.options import common, trees
from cfr.options.kinds import Whole
from cfr.options.option import Settings

OPTIONS = (
    common.OBJECTIVE,
    common.LOSS,
    common.SEED,
    common.THREADS,
    common.TIME_LIMIT,
    common.EFFORT,
    common.MEMORY_LIMIT,
    replace(trees.OPERATORS, default=(*trees.OPERATORS.default, "pow")),
    replace(trees.MAX_SIZE, kind=Whole(1, 1_000)),
    trees.MAX_DEPTH,
    trees.FORBID,
)


def complete(given: dict[str, Any]) -> Settings:
    settings = Settings(OPTIONS, given)
    common.check_loss(settings)
    trees.check_nestings(settings)
    return settings
