"""One run of the portfolio."""

from dataclasses import replace

import numpy as np

from cfr import _core
from cfr.options import Option, Settings
from cfr.options import fraction as fraction_options
from cfr.options import gp as gp_options
from cfr.options import grammar as grammar_options
from cfr.options import mcts as mcts_options
from cfr.result import Result
from cfr.searches import fraction, grammar, trees
from cfr.searches.job import Job

_FRACTION_DEPTH = 4
_LONGEST_SENTENCE = 50


def default_work(rows: int) -> float:
    return float(np.interp(rows, [30, 250, 1_000, 3_000], [0.7e9, 1.5e9, 3e9, 5e9]))


def run(job: Job) -> Result:
    length = min(job.settings.max_size, _LONGEST_SENTENCE)
    by_method = {
        "gp": trees.native_options(_member(job, gp_options.OPTIONS)),
        "mcts": trees.native_options(_member(job, mcts_options.OPTIONS)),
        "grammar": grammar.native_options(_member(job, grammar_options.OPTIONS, max_length=length)),
        "cfr": fraction.native_options(
            _member(job, fraction_options.OPTIONS, depth=_FRACTION_DEPTH)
        ),
    }
    limits = job.limits(default_work(len(job.rows.y)))
    outcome, front = _core.search_portfolio(trees.native_data(job), by_method, limits, job.observe)
    return trees.result(job, outcome, front)


def _member(job: Job, options: tuple[Option, ...], **own: int) -> Job:
    """The job as one of the searches sees it: with our settings, as far as it has them."""
    names = {option.name for option in options}
    shared = {name: value for name, value in job.settings.as_dict().items() if name in names}
    # The grammar's beam and the tree search split the memory.
    shared |= (
        {"memory_limit": max(shared["memory_limit"] / 2, 1)} if "memory_limit" in names else {}
    )
    return replace(job, settings=Settings(options, shared | own))
