"""The options of continued-fraction regression, and which of them go together."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from cfr import _core
from cfr.data.scores import finds_noise
from cfr.errors import InputError
from cfr.expression.fraction import ROUNDINGS
from cfr.options import common, repeats, starts
from cfr.options.kinds import Boolean, Choice, Custom, Integer, ListOf, Real, numbered
from cfr.options.option import Option, Settings
from cfr.storage import load

STARTS = ("constant", "random", "avg", "sol", "linreg")
_SHARE = Real(0, 1)
_PERCENT = Real(0, 100, above=True)


def _read_counts(value: Any) -> tuple[int, ...]:
    if isinstance(value, str | PathLike):
        try:
            value = Path(value).read_text("utf-8-sig").replace(",", " ").split()
        except OSError as error:
            raise InputError(f"can't read {value}: {error.strerror}") from None
    return ListOf(Integer(0)).read(value)


# fmt: off
OPTIONS = (
    common.PRESET,
    *common.shared(replace(common.OBJECTIVE, flags="-o --obj", classic="mse"),
                   replace(common.SEED, flags="-s --seed"), replace(common.THREADS, classic=1)),
    common.BREADTH,
    Option("serial", "-S --is-serial", Boolean(), None,
           "true means one thread, and false all cores"),
    Option("depth", "-f --frac-depth", Integer(0, 100), 8,
           "the number of fraction bars: at most, or exactly under the classic preset", classic=4),
    Option("generations", "-g --num-gen", Integer(1), None,
           "by default as many as a fixed amount of work allows", classic=200),
    Option("mutation_rate", "-m --mut-rate", _SHARE, 0.5,
           "the chance of a second change to an agent's fraction; classic: of a mutation",
           classic=0.2),
    Option("delta", "-d --delta", _SHARE, None,
           "compare by the classic fitness: error x (1 + delta x inputs used)", classic=0.35),
    Option("reset", "-r --reset-root", Integer(1), 15,
           "generations without progress after which an agent takes its leader's fraction; "
           "classic: after which the root is drawn anew", classic=5),
    Option("local_search_every", "-l --ls-gen", Integer(1), 1,
           "generations from one local search to the next"),
    Option("nelder_mead", "-nm --nelder-mead", ListOf(Integer(1), ":", 3), None,
           "search locally by Nelder-Mead, with runs:iterations:stagnation", classic=(4, 250, 10)),
    Option("local_search_rows", "-ld --ls-data", _PERCENT, 100.0,
           "the percentage of rows for each local search"),
    Option("contiguous", "--cont", Boolean(), False,
           "those rows are one block, not a random choice"),
    Option("window", "-w --window", _PERCENT, 100.0,
           "keep each local search to a window of this percentage of rows, at a random start"),
    Option("parameter_counts", "-pc --param-count",
           Custom("a whole number from 0 for each input, or a file of them", _read_counts, "FILE"),
           None, "for aic: how many parameters each input brings along"),
    Option("init", "-p --pop-init", Choice(STARTS), "constant",
           "how the population starts: as the mean, at random, at random with g0's constant at "
           "the mean, from a saved solution, or by linear regression", classic="random"),
    Option("start", "--start", starts.ONE_START, None,
           "a continued fraction to start from, as a formula or a saved model"),
    Option("regression_chance", "-lr --linreg-prob --linear-prob", _SHARE, 0.0,
           "the chance of refitting the last level by linear regression before a local search"),
    Option("incremental_depth", "-id --inc-depth", Boolean(), False,
           "run depths 0, 1, ... in turn, each from the last result, until there is no gain"),
    Option("meta_feature", "-pmf --pr-model-mf", Boolean(), False,
           "with incremental depth: the previous model is an extra input"),
    Option("type", "-y --type", numbered("fraction", "logarithm"), "fraction",
           "in a continued logarithm each term is a(x) * base**e(x)"),
    Option("base", "-b --base", Real(0, above=True), 2.0, "the base of a continued logarithm"),
    Option("integer_only", "-io --integer-only --interger-only", Boolean(), False,
           "integer coefficients in the printed formula"),
    Option("integer_terms", "-it --integer-terms", numbered(*ROUNDINGS), "off",
           "round the value of each linear term"),
    Option("origin", "-or --origin", Boolean(), False, "f(0) = 0 exactly"),
    Option("normalisation", "-n --norm", numbered("none", "min-max", "z-score", "decimal"),
           "z-score", "the units of the search; the formula is in raw units", classic="none"),
    Option("leave_one_out", "-loo --loo-cv", Boolean(), False,
           "also fit once without each row, and report each fold's errors"),
    *repeats.OPTIONS,
)
# fmt: on


def complete(given: dict[str, Any]) -> Settings:
    """The settings, with what one option implies for another. Refuses what can't work together."""
    if starts.is_file(given.get("start")) and given.get("base") is not None:
        # CFR 2.5.1's files don't record their base.
        base = Settings(OPTIONS, {"base": given["base"]}).base
        given = given | {"start": load(given["start"], base=base)}
    settings = Settings(OPTIONS, given)
    if fraction := getattr(settings.start, "fraction", None):
        implied = {"init": "sol", "depth": max(settings.depth, fraction.depth)}
        implied["integer_terms"] = ROUNDINGS[fraction.rounding]
        if fraction.base is not None:
            implied |= {"type": "logarithm", "base": fraction.base}
        settings = settings.changed(**(implied | settings.given))
    common.check(settings)
    _check(settings)
    if settings.serial is not None and "threads" not in settings.given:
        return settings.changed(threads=1 if settings.serial else _core.default_threads())
    return settings


def base_of(settings: Settings) -> float | None:
    """As a Fraction has it: None but for a continued logarithm."""
    return settings.base if settings.type == "logarithm" else None


def _check(settings: Settings) -> None:
    s, given = settings, settings.given
    start = getattr(s.start, "fraction", None)  # A formula is checked once it is one.
    base = base_of(s)
    conflicts = {
        "{serial} true means one thread, but {threads} asks for more": s.serial
        and given.get("threads", 1) > 1,
        "{loss} sees all rows, so it can't go with {local_search_rows} or {window}": s.loss
        and min(s.local_search_rows, s.window) < 100,
        "{meta_feature} needs {incremental_depth}": s.meta_feature and not s.incremental_depth,
        f"{{objective}} {s.objective} chooses by the evidence, so it can't go with {{delta}}": (
            finds_noise(s.objective) and s.delta is not None
        ),
        f"{{objective}} {s.objective} can't go with {{meta_feature}}; use mse": (
            finds_noise(s.objective) and s.meta_feature
        ),
        "{contiguous} needs {local_search_rows} below 100": s.contiguous
        and s.local_search_rows == 100,
        "{parameter_counts} needs {objective} aic": s.parameter_counts and s.objective != "aic",
        "{base} needs {type} 1, a continued logarithm": base is None and s.base != 2,
        "{base} can't be 1, whose powers are all the same": base == 1,
        "{init} sol needs a saved solution as {start}": s.init == "sol" and not s.start,
        "{start} needs {init} sol or linreg": start and s.init not in ("sol", "linreg"),
        "{init} avg sets the constant that {origin} keeps at 0": s.init == "avg" and s.origin,
        "{start} is deeper than {depth} allows": start and start.depth > s.depth,
        "{start} doesn't have this {type} and {base}": start and start.base != base,
        "{local_search_every} is above {generations}": "generations" in given
        and s.local_search_every > s.generations,
    }
    for message, arises in conflicts.items():
        if arises:
            settings.refuse(message)
