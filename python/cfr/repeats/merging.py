"""One result from runs with different seeds."""

from collections.abc import Sequence
from dataclasses import replace

from cfr.model import Result
from cfr.model.pooling import pooled


def merged(runs: Sequence[Result]) -> Result:
    """The run with the best choice, but with the models of those like it and the counts of all.

    A run's finish takes its scores from all rows, so more runs never make the choice worse.
    """
    # Only the first round's starts are the user's. Later ones mustn't push out a better score.
    return replace(
        pooled([run if run.round == runs[0].round else _without_starts(run) for run in runs]),
        runs=tuple(runs),
        steps=sum(run.steps for run in runs),
        evaluations=sum(run.evaluations for run in runs),
        visited=sum(run.visited for run in runs),
        notices=tuple(dict.fromkeys(notice for run in runs for notice in run.notices)),
    )


def _without_starts(run: Result) -> Result:
    return replace(run, front=tuple(replace(entry, is_kept=False) for entry in run.front))
