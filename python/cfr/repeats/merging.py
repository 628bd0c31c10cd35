"""One result from runs with different seeds."""

from collections.abc import Sequence
from dataclasses import replace

from cfr.model import Result
from cfr.model.result import front_of


def merged(runs: Sequence[Result]) -> Result:
    """The run with the best choice, but with the front and the counts of all.

    A run's finish takes its scores from all rows, so more runs never make the choice worse.
    """
    # Only the first round's starts are the user's. Later ones mustn't push out a better score.
    entries = (
        replace(entry, is_kept=entry.is_kept and run.round == runs[0].round)
        for run in runs
        for entry in run.front
    )
    return replace(
        min(runs, key=lambda run: run.chosen.score),
        front=front_of(entries),
        runs=tuple(runs),
        steps=sum(run.steps for run in runs),
        evaluations=sum(run.evaluations for run in runs),
        visited=sum(run.visited for run in runs),
        notices=tuple(dict.fromkeys(notice for run in runs for notice in run.notices)),
    )
