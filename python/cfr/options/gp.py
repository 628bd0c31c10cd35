"""The options of genetic programming."""

from dataclasses import replace
from typing import Any

from cfr.options import common, repeats, starts, trees
from cfr.options.kinds import Boolean, Integer, Real
from cfr.options.option import Option, Settings

_LARGEST_POPULATION = 1_000_000

# fmt: off
OPTIONS = (
    common.PRESET,
    *common.shared(replace(common.SEED, classic=1)),
    common.BREADTH,
    starts.START,
    starts.TEMPLATE,
    replace(trees.OPERATORS, classic=("add", "sub", "mul", "div0", "sin", "cos")),
    replace(trees.MAX_SIZE, classic=10_000),
    replace(trees.MAX_DEPTH, classic=7),
    trees.FORBID,
    Option("generations", "--ngen", Integer(1), None,
           "by default as many as a fixed amount of work allows", classic=30),
    Option("population", "--pop-size", Integer(2, _LARGEST_POPULATION), 48,
           "the trees in all islands together", classic=30),
    Option("tournament", "--tour-size", Integer(1, 1_000_000), 2,
           "a parent is the best of so many trees"),
    Option("crossover_chance", "--cross-prob", Real(0, 1), 0.25,
           "the chance that a child has a second parent", classic=0.9),
    Option("mutation_chance", "--mut-prob", Real(0, 1), 0.9,
           "the chance that a child is mutated", classic=0.05),
    Option("elitism", "--elitism", Boolean(), True,
           "the best trees live on; otherwise children replace all of their parents"),
    Option("statistics", "", Boolean(), False, "keep a record of each generation"),
    *repeats.OPTIONS,
)
# fmt: on


def complete(given: dict[str, Any]) -> Settings:
    settings = Settings(OPTIONS, given)
    trees.check(settings)
    if settings.given.get("tournament", 1) > settings.population:
        settings.refuse("{tournament} is larger than {population}")
    if settings.population * (settings.breadth or 1) > _LARGEST_POPULATION:
        settings.refuse(f"{{population}} times {{breadth}} may be at most {_LARGEST_POPULATION:,}")
    return settings
