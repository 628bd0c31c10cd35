"""One run of grammar search."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from cfr import _core
from cfr.errors import SearchWarning
from cfr.model import Listing, Result
from cfr.options.grammar import GRAMMARS
from cfr.searches import trees
from cfr.searches.job import Job
from cfr.searches.starts import with_starts

# Models a second on one core, on the generous side.
_LINEAR_RATE, _FITTED_RATE = 2e7, 2e4
_LONGEST_WAIT = 24 * 3600.0


def default_work(rows: int, max_length: int) -> float:
    """Longer models have more neighbours, and each takes longer to fit."""
    longer = np.clip(max_length / 20, 1, 2.5) ** 2.6
    return float(longer * np.interp(rows, [30, 1_000, 3_000], [0.7e9, 2e9, 3e9]))


def run(job: Job) -> Result:
    settings, data, options = job.settings, trees.native_data(job), native_options(job)
    exhaustive = settings.search == "exhaustive"
    total = _core.count_sentences(data, options) if exhaustive else 0.0
    rate = job.threads * (_LINEAR_RATE if options["factors"] == ("input",) else _FITTED_RATE)
    if total / rate > (settings.time_limit or _LONGEST_WAIT):
        warnings.warn(
            f"an exhaustive search of these {total:.3g} models can't finish "
            f"{'in the time limit' if settings.time_limit else 'in a day'}; it takes the shortest "
            "first, and returns its best when it is stopped",
            SearchWarning,
            stacklevel=4,
        )
    work = default_work(len(job.rows.y), settings.max_length)
    supervision = job.supervision(work, ends=bool(exhaustive or settings.beam_width))
    search = _core.search_exhaustively if exhaustive else _core.search_beam
    outcome, (visits, visited, complete, cramped) = search(data, options, supervision)

    notices = []
    if visited < total:
        notices.append(
            f"the search visited {visited:,.0f} of {total:.6g} models: all up to length {complete}"
        )
    if cramped:
        notices.append("the memory limit cut short the beam, the list of terms or the listing")
    listing = Listing(visits, job.data.names, job.data.target) if len(visits) else ()
    result = job.result(outcome)
    return replace(result, visited=int(visited), listing=listing, notices=tuple(notices))


def native_options(job: Job) -> dict[str, Any]:
    settings = job.settings
    if settings.noise_sigma and job.data.dy is not None:
        settings.refuse("{noise_sigma} and dy both give the size of the errors; leave one out")
    factors = settings.factors or GRAMMARS[settings.grammar]
    functions = [_core.FACTORS[kind] for kind in factors if kind != "input"]
    own = {
        "factors": factors,
        "operators": ["add", "sub", "mul", "square", "abs", *functions],
        "forbid": (),
        "max_size": settings.max_length,
        "max_depth": settings.max_length,
    }
    return with_starts(job, job.native_options() | own)
