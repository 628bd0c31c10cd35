"""The rows that a fit has set aside, as their owner knows them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cfr.base.typing import Floats
from cfr.base.wording import counted
from cfr.data import Dataset
from cfr.model import Model, Noise, Result
from cfr.report.layout import Layout, number, printable, truncated

_SLACK = 2  # Without the fit's weights, some other rows may seem as far off.


@dataclass(frozen=True)
class Outlier:
    index: int
    """Among the training rows, from 0."""
    line: int | None
    label: str | None
    measured: float
    predicted: float


def outliers_in(data: Dataset, indices: Sequence[int], model: Model) -> list[Outlier]:
    """In the order of the file, which a shuffle may have changed."""
    if not indices:
        return []
    rows = data.take(list(indices))
    origins, predicted = rows.origins, model.predict(rows.X)
    lines = origins.lines.tolist() if origins else [None] * len(indices)
    labels = [origins.label(row) if origins else None for row in range(len(indices))]
    found = map(Outlier, indices, lines, labels, rows.y.tolist(), predicted.tolist(), strict=False)
    return sorted(found, key=lambda each: each.line or each.index)


def _farthest(data: Dataset, indices: Sequence[int], model: Model, most: int) -> list[int]:
    """Those of the rows that lie the farthest from the model, on the noise's scale."""
    if len(indices) <= most:
        return list(indices)
    distances = _distances(data.take(list(indices)), model)
    return [indices[at] for at in np.argsort(-distances, kind="stable")[:most]]


def outlier_table(
    data: Dataset, result: Result, most: int, digits: int, layout: Layout, fit: str = "the fit"
) -> str:
    indices, model = result.outliers, result.model
    if not indices:
        return ""
    origins = data.origins
    names = [_cell(origins.labels.heading)] if origins and origins.labels else []
    rows = [
        [str(each.line or each.index)]
        + [_cell(each.label or "")] * len(names)
        + [number(each.measured, digits), number(each.predicted, digits)]
        for each in outliers_in(data, _farthest(data, indices, model, most), model)
    ]
    remark = f"{counted(len(indices), 'row')} left out of {fit}"
    if len(rows) < len(indices):
        whole = "--json" if origins else "result.outliers"
        remark += f"; these are the {len(rows)} farthest, and {whole} has all"
    header = [origins.line_word if origins else "index", *names, "measured", "predicted"]
    return layout(f"Outliers ({remark})", header, rows, left=[1] * len(names))


def stand_out(data: Dataset, indices: Sequence[int], model: Model) -> bool:
    """Whether these rows are among the farthest, as they are if the data is what was fitted."""
    if not indices or max(indices) >= len(data.y):
        return False
    distances = _distances(data, model)
    bar = np.sort(distances)[-min(_SLACK * len(indices), len(distances))]
    return bool(2 * np.count_nonzero(distances[list(indices)] >= bar) > len(indices))


@np.errstate(all="ignore")
def _distances(data: Dataset, model: Model) -> Floats:
    distances = np.abs((model.noise or Noise()).residuals(data.y, model.predict(data.X)))
    distances = distances if data.dy is None else distances / data.dy
    return distances if data.weights is None else distances * np.sqrt(data.weights)


def _cell(text: str) -> str:
    return truncated(printable(text))
