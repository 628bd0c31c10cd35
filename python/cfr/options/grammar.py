"""The options of grammar search."""

from typing import Any

from cfr import _core
from cfr.options import common, repeats, starts
from cfr.options.kinds import Boolean, Choice, Integer, ListOf, Real
from cfr.options.option import Option, Settings

GRAMMARS = {"full": ("input", "inverse", "log", "exp", "cos"), "polynomial": ("input",)}

# fmt: off
OPTIONS = (
    *common.shared(),
    starts.START,
    common.MEMORY_LIMIT,
    Option("grammar", "--grammar", Choice(tuple(GRAMMARS)), "full",
           "which kinds of factor a term may have"),
    Option("factors", "--factors", ListOf(Choice(("input", *_core.FACTORS))), None,
           "your own choice of kinds, in place of a grammar's"),
    Option("max_length", "--max-length", Integer(1, 500), 20,
           "the most operators, inputs and parameters in a model"),
    Option("search", "--search", Choice(("beam", "exhaustive")), "beam",
           "grow only the best models of each length, or visit all"),
    Option("beam_width", "--beam-width", Integer(1, 1_000_000), None,
           "make one pass that keeps so many models of each length; by default ever wider passes"),
    Option("noise_sigma", "", Real(0, above=True), None,
           "the known size of the errors; by default dy, or else it is estimated"),
    Option("listing", "", Boolean(), False, "keep every model that was visited, with its scores"),
    *repeats.OPTIONS,
)
# fmt: on


def complete(given: dict[str, Any]) -> Settings:
    settings = Settings(OPTIONS, given)
    common.check(settings)
    starts.check(settings)
    if settings.factors and "grammar" in settings.given:
        settings.refuse("{grammar} and {factors} both choose the kinds of factor; leave one out")
    if settings.beam_width and settings.search != "beam":
        settings.refuse("{beam_width} needs {search} beam")
    if settings.noise_sigma and (settings.loss or settings.objective not in (None, "mse")):
        settings.refuse("{noise_sigma} is for Gaussian errors, and so for {objective} mse")
    return settings
