"""A picture of a model over its data, or over the function that made the data."""

from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cfr.data import Dataset
from cfr.data.checks import Floats
from cfr.model import Model
from cfr.report.digits import sample
from cfr.report.layout import shortened
from cfr.report.outcome import Rows

_CURVE_POINTS, _SURFACE_POINTS = 1_000, 41
_FOUND, _TRUE = "tab:red", "tab:blue"
_DOT_COLOURS = {"train": "0.25", "test": "tab:green"}

_Parts = dict[str, Dataset]


# A dollar sign in a column's name is text.
@matplotlib.rc_context({"text.parse_math": False})
def plot(model: Model, rows: Rows, truth: Model | None) -> Figure:
    figure = Figure(figsize=(7, 5.5), dpi=120, layout="constrained")
    parts = {part: sample(data) for part, data in rows.parts.items()}
    if len(model.names) == 1:
        _curves(figure.add_subplot(), model, parts, truth)
    elif len(model.names) == 2:
        _surfaces(figure.add_subplot(projection="3d", computed_zorder=False), model, parts, truth)
    else:
        _predicted_against_true(figure.add_subplot(), model, parts)
    figure.suptitle(shortened(model.formula(precision=3)))
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    return figure


def _curves(axes: Axes, model: Model, parts: _Parts, truth: Model | None) -> None:
    X = _spaced(parts, _CURVE_POINTS)
    if truth:
        axes.plot(X, _in_view(truth, X, parts), color=_TRUE, linewidth=5, alpha=0.35, label="true")
    for part, data in parts.items():
        _dots(axes, part, data.X, data.y)
    axes.plot(X, _in_view(model, X, parts), color=_FOUND, linewidth=1.2, label="found")
    axes.set(xlabel=model.names[0], ylabel=model.target)
    axes.grid(alpha=0.3)


def _surfaces(axes: Any, model: Model, parts: _Parts, truth: Model | None) -> None:
    mesh = np.meshgrid(*_spaced(parts, _SURFACE_POINTS).T)
    X = np.column_stack([side.ravel() for side in mesh])

    def heights(function: Model) -> Floats:
        return _in_view(function, X, parts).reshape(mesh[0].shape)

    if truth:
        axes.plot_surface(*mesh, heights(truth), color=_TRUE, alpha=0.4, linewidth=0, label="true")
    else:
        for part, data in parts.items():
            _dots(axes, part, *data.X.T, data.y)
    axes.plot_wireframe(*mesh, heights(model), color=_FOUND, linewidth=0.4, label="found")
    axes.set(xlabel=model.names[0], ylabel=model.names[1], zlabel=model.target)


def _predicted_against_true(axes: Axes, model: Model, parts: _Parts) -> None:
    for part, data in parts.items():
        _dots(axes, part, data.y, model.predict(data.X))
    ends = _target_range(parts)
    axes.plot(ends, ends, color=_TRUE, linewidth=1, label="exact")
    axes.set(xlabel=model.target, ylabel="predicted")
    axes.grid(alpha=0.3)


def _dots(axes: Axes, part: str, *coordinates: Floats) -> None:
    axes.plot(*coordinates, ".", markersize=4, color=_DOT_COLOURS[part], label=f"{part} rows")


def _spaced(parts: _Parts, points: int) -> Floats:
    """A column for each input, from its lowest value to its highest."""
    X = np.vstack([data.X for data in parts.values()])
    spaced: Floats = np.linspace(X.min(axis=0), X.max(axis=0), points)
    return spaced


def _target_range(parts: _Parts) -> tuple[float, float]:
    y = np.concatenate([data.y for data in parts.values()])
    return float(y.min()), float(y.max())


def _in_view(function: Model, X: Floats, parts: _Parts) -> Floats:
    """Its values, with gaps where they are so far from the data that they would flatten it."""
    low, high = _target_range(parts)
    margin, values = (high - low) / 2 or 1.0, function.predict(X)
    return np.where((low - margin <= values) & (values <= high + margin), values, np.nan)
