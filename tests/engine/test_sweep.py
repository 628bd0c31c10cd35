"""Every method under every objective, on small random tables. CI runs this on each build."""

import numpy as np
import pytest
from engine_kit import CLASSICS, METHODS, brief
from sweep_kit import OBJECTIVES, assert_sound, minimising, small_table

import cfr
from cfr.data.scores import finds_noise


@pytest.mark.parametrize(
    ("method", "objective"),
    [(m, o) for m in METHODS + CLASSICS for o in OBJECTIVES if m in METHODS or not finds_noise(o)],
)
def test_any_small_table_gives_a_sound_front(method, objective):
    rng = np.random.default_rng([*map(ord, method + objective)])
    budget = {} if method in CLASSICS else {"effort": 0.004}
    for seed in range(12 if finds_noise(objective) else 3):
        X, y, dy = small_table(rng)
        if objective == "relative" or (finds_noise(objective) and seed % 3):
            dy = None  # With it the size of the noise would be settled.
        engine = brief(method, seed=seed, threads=1, **budget, **minimising(objective))
        assert_sound(engine.fit(X, y, dy=dy), X)


@pytest.mark.parametrize("objective", ["abserr", "mre", "med.ae", "ub", "a user's loss"])
@pytest.mark.parametrize("method", ["auto", "gp", "grammar", "mcts"])
def test_a_choice_without_parameters_is_polished(method, objective):
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 5, (12, 2))
    y = X[:, 0] * X[:, 1] + 0.01 * rng.normal(size=12)
    model = cfr.Engine(method, effort=0.02, **minimising(objective)).fit(X, y).model
    np.testing.assert_allclose(model.predict(X), X[:, 0] * X[:, 1], rtol=0.02)
