"""One result from searches that followed each other."""

from dataclasses import replace

from cfr.model import FrontEntry, Progress, Result


def in_sequence(results: list[Result], front: tuple[FrontEntry, ...]) -> Result:
    history: list[Progress] = []
    steps, evaluations, seconds = 0, 0, 0.0
    for result in results:
        for at in result.history:
            if at.loss >= front[-1].loss * (1 - 1e-9):
                at = replace(at, step=steps + at.step, seconds=seconds + at.seconds)
                history.append(replace(at, evaluations=evaluations + at.evaluations))
        steps += result.steps
        evaluations += result.evaluations
        seconds += result.seconds
    last = replace(results[-1], front=front, history=tuple(history))
    return replace(last, steps=steps, evaluations=evaluations, seconds=seconds)
