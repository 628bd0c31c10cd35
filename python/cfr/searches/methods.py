"""The table of search methods."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cfr.errors import InputError
from cfr.model import Model, Result
from cfr.options import Option, Settings
from cfr.options import auto as auto_options
from cfr.options import fraction as fraction_options
from cfr.options import gp as gp_options
from cfr.options import grammar as grammar_options
from cfr.options import mcts as mcts_options
from cfr.searches import auto, deepening, fraction, gp, grammar, mcts, starts
from cfr.searches.job import Job


def _from_front(result: Result, settings: Settings) -> dict[str, Any]:
    # A grammar's length doesn't count all of the printed nodes, but a start's does.
    longest = settings.given.get("max_length", math.inf)
    models = [entry.model for entry in result.front if entry.size <= longest]
    # Bare models are the same whether they are fresh from a search, a worker or a checkpoint.
    return {"start": tuple(Model(m.expression_over(m.names), m.names, m.target) for m in models)}


def _from_fraction(result: Result, settings: Settings) -> dict[str, Any]:
    return {"start": result.model, "init": "linreg" if settings.init == "linreg" else "sol"}


@dataclass(frozen=True)
class Method:
    title: str
    options: tuple[Option, ...]
    complete: Callable[[dict[str, Any]], Settings]
    """Checks the options that the user gave, and adds what they imply."""
    run: Callable[[Job], Result]
    restart: Callable[[Result, Settings], dict[str, Any]] = _from_front
    """The options by which a round starts from the result of the rounds before it."""
    visits: str = ""
    """What the result's `visited` counts, if anything."""
    finds_noise: bool = True
    """By default."""

    def default_objective(self, settings: Settings) -> str | None:
        """None stands for least squares, which a classic preset and a given size of errors mean."""
        is_settled = settings.classic or "noise_sigma" in settings.given
        return "auto" if self.finds_noise and not is_settled else None


def _run_fraction(job: Job) -> Result:
    if job.incumbent:
        with suppress(InputError):  # Not every form can be read back from its formula.
            job = _with_fraction(job, job.incumbent, init="sol")
    if start := job.settings.start:
        job = _with_fraction(job, start)
    return deepening.run(job) if job.settings.incremental_depth else fraction.run(job)


def _with_fraction(job: Job, start: Model | str, **more: Any) -> Job:
    start = start if getattr(start, "fraction", None) else starts.as_fraction(start, job)
    return job.with_settings(
        fraction_options.complete(job.settings.given | more | {"start": start})
    )


METHODS = {
    "cfr": Method(
        "Continued-fraction regression",
        fraction_options.OPTIONS,
        fraction_options.complete,
        _run_fraction,
        _from_fraction,
        finds_noise=False,
    ),
    "gp": Method("Genetic programming", gp_options.OPTIONS, gp_options.complete, gp.run),
    "grammar": Method(
        "Grammar search",
        grammar_options.OPTIONS,
        grammar_options.complete,
        grammar.run,
        visits="model",
    ),
    "mcts": Method(
        "Monte Carlo tree search",
        mcts_options.OPTIONS,
        mcts_options.complete,
        mcts.run,
        visits="playout",
    ),
    "auto": Method("All searches together", auto_options.OPTIONS, auto_options.complete, auto.run),
}
