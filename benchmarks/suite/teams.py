"""How often, and how soon, a planted team of six polynomials is found exactly."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import cfr
from common.measuring import Figures, Measures, in_parallel, timed
from common.protocol import Options, column

MEMBERS, INPUTS, CASES, PLANTINGS = 6, 3, 1_000, 10


def _plant(rng: np.random.Generator) -> Callable[[np.ndarray], np.ndarray]:
    """Each member has two to four terms of degree up to three, with small whole coefficients."""
    members = [
        [
            (rng.choice([-1, 1]) * rng.integers(1, 6), rng.integers(INPUTS, size=rng.integers(4)))
            for _ in range(rng.integers(2, 5))
        ]
        for _ in range(MEMBERS)
    ]
    return lambda X: np.column_stack(
        [sum(weight * X[:, factors].prod(axis=1) for weight, factors in terms) for terms in members]
    )


def recover_team(seed: int, limit: Options) -> Measures:
    rng = np.random.default_rng(seed)
    team = _plant(rng)
    X, fresh = rng.uniform(-10, 10, (2, CASES, INPUTS))
    mixing = rng.uniform(-10, 10, (CASES, MEMBERS, MEMBERS))
    target = np.einsum("rij,rj->ri", mixing, team(X))
    engine = cfr.Engine("gp", threads=1, **limit)
    found, seconds = timed(
        lambda: engine.fit_team(X, MEMBERS, mixing=mixing, target=target).team, time.process_time
    )
    is_exact = np.allclose(found.predict(2 * fresh), team(2 * fresh), rtol=1e-8, atol=1e-8)
    return {"recovered": is_exact, "cpu_seconds": seconds}


def teams(_: Path) -> Figures:
    runs = in_parallel(recover_team, [(seed, {"time_limit": 20}) for seed in range(PLANTINGS)])
    return {
        "plantings": len(runs),
        "recovered": column(runs, "recovered").sum(),
        "most_seconds": column(runs, "cpu_seconds").max(),
    }


SECTIONS = (teams,)
