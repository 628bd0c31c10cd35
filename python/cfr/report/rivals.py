"""The forms that the data can't rule out, and the measurement that would tell them apart."""

import numpy as np

from cfr.model import FrontEntry, Result
from cfr.report.digits import DEFAULT_DIGITS
from cfr.report.formulas import used_columns
from cfr.report.layout import number

TITLE = "Rivals (forms that the data can't rule out; * is the chosen model)"

_TELLING_GAP = 2  # In standard deviations of the noise


def contenders(result: Result) -> list[FrontEntry]:
    return [result.chosen, *result.rivals]


def weight_cell(entry: FrontEntry) -> str:
    percent = 100 * (entry.weight or 0.0)
    return "<1%" if percent < 1 else ">99%" if percent > 99 else f"{percent:.0f}%"


def next_points(result: Result, count: int) -> list[dict[str, float]]:
    """By name, and without the inputs that none of the forms reads."""
    if not result.rivals:
        return []
    names, used = result.model.names, used_columns(entry.model for entry in contenders(result))
    return [{names[i]: point[i] for i in used} for point in result.next_points(count).tolist()]


def advice(result: Result) -> str:
    """For a result with rivals."""
    models, points = [entry.model for entry in contenders(result)], result.next_points(1)
    symbols, noise = result.model.symbols, result.noise
    place = [f"{symbols[i]} = {number(points[0, i], DEFAULT_DIGITS)}" for i in used_columns(models)]
    values = np.concatenate([model.predict(points) for model in models])
    low, high = _apart(values.min(), values.max())
    text = (
        f"One more measurement would best tell them apart at {', '.join(place)},"
        f" where they predict from {low} to {high}."
    )
    if noise and np.ptp(noise.transformed(values)) < _TELLING_GAP * noise.size:
        text += "\nThat is within the noise, so it will take many, or a wider range."
    return text


def _apart(low: float, high: float) -> tuple[str, str]:
    """With enough digits to show the difference."""
    enough = (n for n in range(DEFAULT_DIGITS, 17) if number(low, n - 1) != number(high, n - 1))
    digits = next(enough, DEFAULT_DIGITS)
    return number(low, digits), number(high, digits)
