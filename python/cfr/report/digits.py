"""How many digits a shown formula needs to be the model still."""

import numpy as np

from cfr.data import Dataset
from cfr.model import Model, Noise

DEFAULT_DIGITS = 6

_SAMPLE_ROWS = 5_000
_SHARE_OF_ERROR = 0.02
_SHARE_OF_SPREAD = 1e-9  # An exact fit has no error to compare with
_SHARE_IN_BOX = 1e-3


def sample(data: Dataset) -> Dataset:
    """Enough rows to judge rounding by, with the extremes, where it tends to matter most."""
    spaced = np.arange(0, len(data.y), 1 + len(data.y) // _SAMPLE_ROWS)
    # Each row once, or a wide table would have two for each column.
    rows = {*spaced.tolist(), *data.X.argmin(axis=0).tolist(), *data.X.argmax(axis=0).tolist()}
    return data.take(sorted(rows))


@np.errstate(all="ignore")
def digits_on_rows(model: Model, data: Dataset, at_least: int) -> int:
    """Rounding may move a prediction by a small share of the model's typical error there."""
    noise, prediction = model.noise or Noise(), model.predict(data.X)
    errors, y = np.sort(np.abs(noise.residuals(data.y, prediction))), noise.transformed(data.y)
    spread = np.ptp(y) or abs(y[0])
    tolerance = np.fmax(_SHARE_OF_ERROR * errors[len(errors) // 2], _SHARE_OF_SPREAD * spread)
    if noise.grows:
        tolerance = np.nan_to_num(tolerance * noise.growth(prediction))
    return model.faithful_precision(data.X, tolerance, at_least)


@np.errstate(all="ignore")
def digits_in_box(model: Model, at_least: int) -> int:
    """Without data, the measure is how much the model varies over its training ranges."""
    if model.ranges is None:
        return at_least
    low, high = model.ranges.T
    X = low + (high - low) * np.random.default_rng(0).random((200, len(low)))
    values = model.predict(X)
    spread = np.ptp(values) or abs(values[0])
    return model.faithful_precision(X, np.nan_to_num(_SHARE_IN_BOX * spread), at_least)


def rounding_notices(shown: int, needed: int) -> list[str]:
    notice = (
        f"at --out-prec {shown} the formula's values differ noticeably from the model's; "
        f"it needs {needed} digits"
    )
    return [notice] if needed > shown else []
