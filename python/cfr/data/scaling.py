"""The units in which a search sees the data."""

import numpy as np

from cfr.base.typing import Floats

# A centre and a scale needn't be exact, so a large table lends only some of its rows.
_MOST_ROWS = 20_000


def centres_and_scales(
    values: Floats, low: Floats, high: Floats, normalisation: str
) -> tuple[Floats, Floats]:
    """The centre and scale of each column of `values`, which lie between `low` and `high`."""
    zero = np.zeros_like(low)
    width = np.where(high > low, high - low, 1.0)
    if normalisation == "none":
        return zero, zero + 1.0
    if normalisation == "min-max":
        return low, width
    if normalisation == "decimal":
        largest = np.maximum(np.abs(low), np.abs(high))
        return zero, 10.0 ** np.floor(np.log10(np.where(largest > 0, largest, 0.1)) + 1)
    # From the unit interval, so that no square overflows whatever the units.
    # One memory order, since the order of summation shows in the last digit, and so in the model.
    unit = (np.asfortranarray(values[:: len(values) // _MOST_ROWS + 1]) - low) / width
    deviation = unit.std(axis=0)
    return low + width * unit.mean(axis=0), width * np.where(deviation > 0, deviation, 1.0)
