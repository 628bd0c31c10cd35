"""The description length of a model, by which grammar search chooses."""

from typing import Any, NamedTuple

from cfr import _core
from cfr.data.arrays import dataset_over
from cfr.data.scores import native_columns
from cfr.model.model import Model


class DescriptionLength(NamedTuple):
    """In nats."""

    residuals: float
    structure: float
    parameters: float

    @property
    def total(self) -> float:
        return sum(self)


def description_length(model: Model, X: Any, y: Any, sigma: Any = None) -> DescriptionLength:
    """`sigma` is a number or one for each row. Without it, the errors' size is estimated.

    Every constant of the model counts as a fitted parameter.
    """
    data = dataset_over(model.names, model.used, X, y, dy=sigma)
    native = _core.Data(data.X, *native_columns(data), _core.Box(*_core.ranges_of(data.X).T))
    objective = "mse" if sigma is None else "cw"
    return DescriptionLength(*_core.description_length(model.expression, native, objective))
