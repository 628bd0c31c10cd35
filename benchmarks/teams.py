"""How often, and how soon, a planted team of six polynomials is found exactly."""

import numpy as np

import cfr

MEMBERS, INPUTS, CASES, PLANTINGS = 6, 3, 1_000, 10


def plant(rng):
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


if __name__ == "__main__":
    found, seconds = 0, []
    for seed in range(PLANTINGS):
        rng = np.random.default_rng(seed)
        team = plant(rng)
        X, fresh = rng.uniform(-10, 10, (2, CASES, INPUTS))
        mixing = rng.uniform(-10, 10, (CASES, MEMBERS, MEMBERS))
        target = np.einsum("rij,rj->ri", mixing, team(X))
        engine = cfr.Engine("gp", threads=1, time_limit=20)
        result = engine.fit_team(X, MEMBERS, mixing=mixing, target=target)
        found += np.allclose(result.team.predict(2 * fresh), team(2 * fresh), rtol=1e-8, atol=1e-8)
        seconds.append(result.seconds)
    print(
        f"{found} of {PLANTINGS} exact; median {np.median(seconds):.1f} s, max {max(seconds):.1f} s"
    )
