"""The error by which models are listed. It is the one that falls along a front."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cfr import _core
from cfr.base.typing import Floats
from cfr.data import Dataset
from cfr.data.scores import finds_noise
from cfr.model import Noise, Result
from cfr.report.digits import DEFAULT_DIGITS
from cfr.report.layout import number
from cfr.report.scoring import score

_HEADINGS = {"constant": "rms error", "root": "rms error/sqrt(value)", "relative": "relative error"}


@dataclass(frozen=True)
class Measure:
    """An objective, under its own name."""

    key: str
    digits: ClassVar[int] = DEFAULT_DIGITS

    @property
    def heading(self) -> str:
        return self.key

    @property
    def is_share(self) -> bool:
        """Whether people read it in per cent."""
        return False

    def of_loss(self, loss: float) -> float:
        return loss

    def on(self, prediction: Floats, data: Dataset) -> float:
        return score(self.key, prediction, data)

    def cell(self, value: float, precision: int | None = None) -> str:
        digits = precision or self.digits
        is_percent = self.is_share and math.isfinite(value)
        return f"{number(100 * value, digits)}%" if is_percent else number(value, digits)


@dataclass(frozen=True)
class Scatter(Measure):
    """The root mean square of the residuals, on the scale of the noise that was found."""

    noise: Noise
    digits: ClassVar[int] = 4

    @property
    def heading(self) -> str:
        return "rms error/dy" if self.noise.is_given else _HEADINGS[self.noise.family]

    @property
    def is_share(self) -> bool:
        return self.noise.family == "relative"

    def of_loss(self, loss: float) -> float:
        return math.sqrt(loss)

    @np.errstate(all="ignore")
    def on(self, prediction: Floats, data: Dataset) -> float:
        if not self.noise.grows:
            return math.sqrt(score("cw" if self.noise.is_given else "mse", prediction, data))
        residuals = self.noise.residuals(data.y, prediction)
        errors = Dataset(data.X, np.zeros(len(data.y)), data.names, "", weights=data.weights)
        return math.sqrt(score("mse", residuals, errors))


def loss_measure(result: Result) -> Measure:
    """What the losses of a result's models stand for."""
    if result.noise and finds_noise(result.objective):
        return Scatter("scatter", result.noise)
    return Measure(result.objective)


def listing_measure(result: Result) -> Measure:
    """A statistic or a penalty doesn't fall along a front, but the squared error does.

    Nor can a report work out a loss of the user's own.
    """
    traits = _core.OBJECTIVES.get(result.objective)
    return loss_measure(result) if traits and traits["error_size"] else Measure("mse")
