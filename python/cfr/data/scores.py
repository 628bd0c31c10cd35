"""How well predictions match data, by any objective."""

import numpy as np

from cfr import _core
from cfr.base.typing import Floats
from cfr.data import Dataset

_NOTHING = np.empty(0)


def finds_noise(objective: str | None) -> bool:
    return _core.OBJECTIVES.get(objective or "", {}).get("finds_noise", False)


def native_columns(data: Dataset) -> tuple[Floats, Floats, Floats]:
    """The target, weights and uncertainties as the core takes them: empty if there are none."""
    weights = _NOTHING if data.weights is None else data.weights
    return data.y, weights, _NOTHING if data.dy is None else data.dy


def objective_value(name: str, prediction: Floats, data: Dataset, parameters: float = 0) -> float:
    """An objective as it is defined; NaN if a prediction isn't finite. `aic` needs `parameters`."""
    if data.weights is not None:
        prediction = prediction[data.weights > 0]
    return _core.objective_value(name, prediction, *native_columns(data.counted_rows()), parameters)
