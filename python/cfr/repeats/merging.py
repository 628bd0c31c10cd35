"""One result from runs with different seeds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from cfr import _core
from cfr.model import FrontEntry, Result
from cfr.model.result import front_of
from cfr.searches.job import Job

# The rows on which a search scores, and the share of the loss that a node must save in as many.
# Fractions pay for their parameters, which comes to about that much for each node.
_TREE_ROWS = _core.TREE_SAMPLE_ROWS
_TREES = _TREE_ROWS, _core.tree_node_price(_TREE_ROWS) / _TREE_ROWS
_FRACTIONS = _core.FRACTION_SAMPLE_ROWS, 2.5e-4
_EXACT = 1e-20  # Of the smallest model's loss. Below it, only rounding tells fits apart.


def merged(runs: Sequence[Result], job: Job) -> Result:
    """The run with the best choice, but with the front and the counts of all.

    An entry's score doesn't depend on later runs, so more runs never make the choice worse.
    """
    score = _common_score(runs[0], job)
    fronts = [_shifted(run, score(run.chosen)) for run in runs]
    best = min(range(len(runs)), key=lambda i: min(entry.score for entry in fronts[i]))
    return replace(
        runs[best],
        front=front_of(entry for front in fronts for entry in front),
        runs=tuple(runs),
        steps=sum(run.steps for run in runs),
        evaluations=sum(run.evaluations for run in runs),
        visited=sum(run.visited for run in runs),
        notices=tuple(dict.fromkeys(notice for run in runs for notice in run.notices)),
    )


def _shifted(run: Result, score: float) -> list[FrontEntry]:
    """The run's own ranking, which knows of poles and of wild behaviour, stays as it is."""
    own = run.chosen.score
    if score == own:
        return list(run.front)
    return [replace(entry, score=score + (entry.score - own)) for entry in run.front]


def _common_score(first: Result, job: Job) -> Callable[[FrontEntry], float]:
    """A score from one sample can't be compared with one from another, but losses on all rows can.

    Nor can the scores of a meta-feature's stages, which only count the gains.
    """
    settings = job.settings
    rows, node_price = _FRACTIONS if first.method == "cfr" else _TREES
    if settings.given.get("meta_feature"):
        node_price = 0.0
    elif settings.classic or len(job.rows.y) <= rows:
        return lambda entry: entry.score
    least = _least_loss(first, job)
    unit = _EXACT * (first.front[0].loss - least) or 1e-300
    delta = settings.given.get("delta", 0.0)

    def score(entry: FrontEntry) -> float:
        # A logarithm that goes on through 0.
        misfit = math.asinh(min((entry.loss - least) / unit, 1e300))
        return rows * (misfit + node_price * entry.size + math.log1p(delta * len(entry.model.used)))

    return score


def _least_loss(first: Result, job: Job) -> float:
    """That of a perfect fit. A user's loss may be negative, or least elsewhere than at y."""
    loss = job.native_loss()
    if loss is None:
        return 0.0
    at_target = float(np.average(loss(job.rows.y.copy()), weights=job.rows.weights))
    highest, lowest = first.front[0].loss, first.front[-1].loss
    return at_target if -math.inf < at_target <= lowest else 2 * lowest - highest
