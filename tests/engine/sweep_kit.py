"""Small random tables, and what must hold of any fit to one."""

import numpy as np

from cfr import _core

OBJECTIVES = [*_core.OBJECTIVES, "a user's loss"]

_COLUMNS = [
    lambda rng, n: rng.uniform(1, 5, n),
    lambda rng, n: rng.normal(size=n),
    lambda rng, n: rng.integers(0, 4, n).astype(float),
    lambda rng, n: 10 ** rng.uniform(-3, 3, n),
    lambda rng, n: 2000 + np.arange(n, dtype=float),
    lambda rng, n: np.full(n, 2.0),
]
# Laws without a constant matter most, since their fits have no parameter at all.
_LAWS = [
    lambda a, b: a,
    lambda a, b: a * b,
    lambda a, b: a + b,
    lambda a, b: a * a,
    lambda a, b: np.exp(np.tanh(a)) / (1 + b * b),
    lambda a, b: 3 * np.sin(2 * a + 1),
    lambda a, b: 1 + 0 * a,
]


def small_table(rng):
    """X, y and dy."""
    rows, inputs = rng.choice([2, 3, 5, 10, 17, 40]), rng.integers(1, 4)
    X = np.column_stack([rng.choice(_COLUMNS)(rng, rows) for _ in range(inputs)])
    y = rng.choice(_LAWS)(X[:, 0], X[:, -1])
    y = y + rng.choice([0, 0.001, 0.02, 1]) * (y.std() + 0.1) * rng.normal(size=rows)
    y[0] += not y.any()  # A relative error needs one target that isn't 0.
    return X, y, rng.uniform(0.1, 1, rows)


def minimising(objective):
    if objective in _core.OBJECTIVES:
        return {"objective": objective}
    return {"loss": lambda y, prediction: np.abs(y - prediction) ** 1.5}


def assert_sound(result, X):
    sizes, losses = zip(*((entry.size, entry.loss) for entry in result.front), strict=True)
    assert np.all(np.diff(sizes) > 0)
    assert np.all(np.diff(losses) < 0)
    for entry in result.front:
        assert np.isfinite(entry.model.predict(X)).all()
        assert np.isfinite([entry.loss, entry.score]).all()
