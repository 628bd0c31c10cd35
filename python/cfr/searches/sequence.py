"""One result from searches that followed each other."""

from dataclasses import replace
from typing import Any

from cfr.model import FrontEntry, Progress, Result


def in_sequence(results: list[Result], front: tuple[FrontEntry, ...]) -> Result:
    history: list[Progress] = []
    steps, evaluations, seconds = 0, 0, 0.0
    for result in results:
        history += [
            replace(
                entry,
                step=steps + entry.step,
                evaluations=evaluations + entry.evaluations,
                seconds=seconds + entry.seconds,
            )
            for entry in result.history
            if entry.loss >= front[-1].loss * (1 - 1e-9)
        ]
        steps += result.steps
        evaluations += result.evaluations
        seconds += result.seconds
    totals: dict[str, Any] = {"steps": steps, "evaluations": evaluations, "seconds": seconds}
    return replace(results[-1], front=front, history=tuple(history), **totals)
