"""One run of the portfolio."""

from typing import Any

import numpy as np

from cfr import _core
from cfr.expression.standard_curves import standard_curves
from cfr.model import Result
from cfr.options import Option, Settings
from cfr.options import fraction as fraction_options
from cfr.options import gp as gp_options
from cfr.options import grammar as grammar_options
from cfr.options import mcts as mcts_options
from cfr.options.auto import BRED_OPERATORS
from cfr.searches import fraction, grammar, templates, trees
from cfr.searches.job import Job

_LARGEST_BRED = 60  # By default. Only a fraction gains enough from more nodes.
_LONGEST_SENTENCE = 50


def default_work(rows: int) -> float:
    return float(np.interp(rows, [30, 250, 1_000, 3_000], [0.7e9, 1.5e9, 3e9, 5e9]))


def run(job: Job) -> Result:
    given = job.settings.given
    bred = {
        "max_size": given.get("max_size", _LARGEST_BRED),
        "operators": given.get("operators", BRED_OPERATORS),
    }
    length = min(job.settings.max_size, _LONGEST_SENTENCE)
    options = trees.native_options(job)
    options["members"] = {
        "gp": trees.native_options(_member(job, gp_options.OPTIONS, **bred)),
        "mcts": trees.native_options(_member(job, mcts_options.OPTIONS)),
        "grammar": grammar.native_options(_member(job, grammar_options.OPTIONS, max_length=length)),
        "cfr": fraction.native_options(_member(job, fraction_options.OPTIONS)),
        "standard_curves": standard_curves(),
    }
    work = default_work(len(job.rows.y))
    if job.settings.template:
        return templates.run(job, options, work)
    outcome, _ = _core.search_portfolio(trees.native_data(job), options, job.supervision(work))
    return job.result(outcome)


def _member(job: Job, options: tuple[Option, ...], **own: Any) -> Job:
    """The job as one of the searches sees it: with our settings, as far as it has them."""
    names = {option.name for option in options} - {"start"}
    shared = {name: value for name, value in job.settings.as_dict().items() if name in names}
    # The grammar's beam and the tree search split the memory.
    shared |= (
        {"memory_limit": max(shared["memory_limit"] / 2, 1)} if "memory_limit" in names else {}
    )
    return job.with_settings(Settings(options, shared | own), incumbent=None)
