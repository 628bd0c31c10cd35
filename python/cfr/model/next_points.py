"""Where a measurement would best tell several models apart."""

from collections.abc import Sequence

import numpy as np

from cfr.base.typing import Floats
from cfr.model.model import Model

MOST_POINTS = 1_000

_CANDIDATES = 4_096
_OVERHANG = 0.05  # Draws beyond a range land on its end, where forms tend to differ most.
_WIDE_RANGE = 30.0  # An input whose ends have a larger ratio is drawn by its logarithm.
_REACH = 0.5  # Over the count, it is the share of the box within which a point repels others.


@np.errstate(all="ignore")
def next_points(models: Sequence[Model], weights: Sequence[float], count: int, seed: int) -> Floats:
    """The first model gives the ranges and the noise. Inputs that none reads are at mid-range."""
    ranges, noise = models[0].ranges, models[0].noise
    assert ranges is not None
    assert noise is not None
    used = sorted({column for model in models for column in model.used})
    draws = np.random.default_rng(seed).uniform(-_OVERHANG, 1 + _OVERHANG, (_CANDIDATES, len(used)))
    shares = np.full((_CANDIDATES, len(ranges)), 0.5)
    shares[:, used] = draws.clip(0, 1)
    points = _at_shares(shares, *ranges.T)

    values = np.array([noise.transformed(model.expression.evaluate(points)) for model in models])
    centre = np.average(values, axis=0, weights=weights)
    gain = np.average(np.square(values - centre), axis=0, weights=weights)
    merit = np.log(np.where(np.isfinite(gain), gain, 0.0) + np.finfo(float).tiny)
    taken = []
    for _ in range(count):
        taken.append(merit.argmax())
        distances = np.square(shares - shares[taken[-1]]).sum(axis=1) * (count / _REACH) ** 2
        merit += 2 * np.log(-np.expm1(-distances))
    return points[taken]


def _at_shares(shares: Floats, low: Floats, high: Floats) -> Floats:
    is_wide = (low > 0) & (high > _WIDE_RANGE * low)
    even, by_ratio = low * (1 - shares) + high * shares, low ** (1 - shares) * high**shares
    return np.clip(np.where(is_wide, by_ratio, even), low, high)
