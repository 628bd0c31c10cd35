"""The table of search methods."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cfr.errors import InputError
from cfr.model import Result
from cfr.options import Option, Settings, repeats
from cfr.options import auto as auto_options
from cfr.options import fraction as fraction_options
from cfr.options import gp as gp_options
from cfr.options import grammar as grammar_options
from cfr.options import mcts as mcts_options
from cfr.searches import auto, deepening, fraction, gp, grammar, mcts, starts
from cfr.searches.job import Job


@dataclass(frozen=True)
class Method:
    title: str
    own_options: tuple[Option, ...]
    complete_own: Callable[[dict[str, Any]], Settings]
    run: Callable[[Job], Result]

    @property
    def options(self) -> tuple[Option, ...]:
        """Any search can be repeated, and none knows of it."""
        return (*self.own_options, *repeats.OPTIONS)

    def complete(self, given: dict[str, Any]) -> Settings:
        # With all of the names, so that a mistyped one is compared with all options.
        shared = {name: value if name in repeats.NAMES else None for name, value in given.items()}
        settings = Settings(self.options, shared)
        own = {name: value for name, value in given.items() if name not in repeats.NAMES}
        settings = settings.changed(**self.complete_own(own).given)
        repeats.check(settings)
        return settings


def _run_fraction(job: Job) -> Result:
    if job.origin:
        with suppress(InputError):  # Not every form can be read back from its formula.
            start = job.origin if job.origin.fraction else starts.as_fraction(job.origin, job)
            given = job.settings.given | {"start": start, "init": "sol"}
            job = job.with_settings(METHODS["cfr"].complete(given))
    if (start := job.settings.start) and not getattr(start, "fraction", None):
        given = job.settings.given | {"start": starts.as_fraction(start, job)}
        job = job.with_settings(METHODS["cfr"].complete(given))
    return deepening.run(job) if job.settings.incremental_depth else fraction.run(job)


METHODS = {
    "cfr": Method(
        "Continued-fraction regression",
        fraction_options.OPTIONS,
        fraction_options.complete,
        _run_fraction,
    ),
    "gp": Method("Genetic programming", gp_options.OPTIONS, gp_options.complete, gp.run),
    "grammar": Method(
        "Grammar search", grammar_options.OPTIONS, grammar_options.complete, grammar.run
    ),
    "mcts": Method(
        "Monte Carlo tree search", mcts_options.OPTIONS, mcts_options.complete, mcts.run
    ),
    "auto": Method("All searches together", auto_options.OPTIONS, auto_options.complete, auto.run),
}
