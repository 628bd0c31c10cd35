"""The scores that reports show. One that has no meaning for some rows is NaN."""

import math
from collections.abc import Mapping

import numpy as np

from cfr import _core
from cfr.base.typing import Floats
from cfr.base.wording import counted
from cfr.data import Dataset
from cfr.data.scores import objective_value
from cfr.report.layout import Layout, number, table

Scores = dict[str, float]

_ALWAYS = ("mse", "r2", "nmse", "pearson", "theil", "med.err", "med.ae", "mase")
_WITH_DY = ("chi2", "within_dy")
_NEED_SPREAD = ("r2", "nmse", "nrmse", "pearson", "theil", "mase")
_LABELS = {"pearson": "pearson (1 - r)", "chi2": "chi-squared", "within_dy": "share within +-dy"}


def scores(
    prediction: Floats, data: Dataset, objective: str = "mse", parameters: int = 0
) -> Scores:
    names = dict.fromkeys([*_ALWAYS, objective, *(() if data.dy is None else _WITH_DY)])
    return {name: score(name, prediction, data, parameters) for name in names}


def score(name: str, prediction: Floats, data: Dataset, parameters: int = 0) -> float:
    counting = data.counted_rows().y
    if name in _NEED_SPREAD and (counting == counting[0]).all():
        return math.nan
    if name in ("r2", "nrmse"):
        rows = len(counting)  # nmse divides by the sample variance, and these by the plain one
        unexplained = score("nmse", prediction, data) * rows / (rows - 1)
        return 1 - unexplained if name == "r2" else math.sqrt(unexplained)
    if name == "chi2":
        return score("cw", prediction, data) * len(counting)
    if name == "within_dy" and data.dy is not None:
        return float(np.average(np.abs(data.y - prediction) <= data.dy, weights=data.weights))
    kind = _core.OBJECTIVES[name]
    if (kind["needs_dy"] and data.dy is None) or (kind["relative"] and not counting.any()):
        return math.nan
    return objective_value(name, prediction, data, parameters)


def score_table(
    columns: Mapping[str, Scores], digits: int, layout: Layout = table, title: str = "Scores"
) -> str:
    names = dict.fromkeys(name for column in columns.values() for name in column)
    rows = [
        [_LABELS.get(name, name)]
        + [number(column.get(name, math.nan), digits) for column in columns.values()]
        for name in names
    ]
    return layout(title, ["", *columns], rows, left=[0])


def non_finite_notices(prediction: Floats, noun: str) -> list[str]:
    count = int((~np.isfinite(prediction)).sum())
    return [f"the model has no finite value on {counted(count, noun)}"] if count else []
