"""One result from searches that followed each other."""

from dataclasses import replace

from cfr.model import Progress, Result


def in_sequence(results: list[Result], pool: Result) -> Result:
    """`pool` holds their models."""
    history: list[Progress] = []
    steps, evaluations, seconds = 0, 0, 0.0
    for result in results:
        for at in result.history:
            if at.loss >= pool.front[-1].loss * (1 - 1e-9):
                at = replace(at, step=steps + at.step, seconds=seconds + at.seconds)
                history.append(replace(at, evaluations=evaluations + at.evaluations))
        steps += result.steps
        evaluations += result.evaluations
        seconds += result.seconds
    models = {name: getattr(pool, name) for name in ("front", "rivals", "outliers")}
    last = replace(results[-1], history=tuple(history), **models)
    return replace(last, steps=steps, evaluations=evaluations, seconds=seconds)
