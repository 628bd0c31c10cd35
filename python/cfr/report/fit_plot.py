"""Pictures of a model over its data, or over the function that made the data."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, NullLocator

from cfr.base.typing import Floats
from cfr.data import Dataset
from cfr.data.splits import hold_out
from cfr.model import Model, Noise
from cfr.model.intervals import checked_level
from cfr.report.canvas import MODEL_COLOUR, PART_STYLES, TRUE_COLOUR, Picture, write_name
from cfr.report.outcome import Outcome, Split

LEVEL = 0.95

_CURVE_POINTS, _SURFACE_POINTS = 600, 41
_MOST_ROWS = 2_000
_FEW_ROWS = 300
"""More are drawn smaller, and as pixels, which keeps a vector file small."""
_FAR = 3
"""A prediction so many times the data's span beyond it would flatten all others."""
_MOST_NAMED = 6
"""More outliers' names would cover each other."""
_WIDE_RATIO = 30
"""Values that span more get a logarithmic axis, if their noise grows with them."""
_DECADES = 300
_USUAL_RESIDUALS = 4
"""In standard deviations. Where outliers lie far beyond, the axis is linear only so far."""


class FitPlot:
    """A model, and as many of the rows as a picture can show."""

    def __init__(self, model: Model, rows: Split, outliers: Sequence[int] = ()) -> None:
        self.model, self.noise = model, model.noise or Noise()
        parts = rows.parts
        if outliers:
            parts["train"], parts["outliers"] = hold_out(rows.train, np.array(outliers))
        self.counts = {part: len(data.y) for part, data in parts.items()}
        self.parts = {part: _thinned(data, model) for part, data in parts.items()}
        self.names = _names(parts["outliers"], sorted(outliers)) if outliers else {}
        self.X = np.vstack([data.X for data in self.parts.values()])
        self.y = np.concatenate([data.y for data in self.parts.values()])
        self.is_logarithmic = self.noise.grows and _is_wide(self.y)
        inputs = model.used or range(len(model.names))
        self.only_input = inputs[0] if len(inputs) == 1 else None

    def fit(self, axes: Axes, level: float | None = LEVEL) -> None:
        level = None if level is None else checked_level(level)
        if self.only_input is None:
            self.predicted_against_observed(axes)
        else:
            self.curve(axes, self.only_input, level)
        _finish(axes)

    def residuals(self, axes: Axes) -> None:
        column, noise = self.only_input, self.noise
        is_scaled = noise.grows and 0 < noise.size < np.inf
        for part, data in self.parts.items():
            predicted = self._predicted(data)
            along = predicted if column is None else data.X[:, column]
            if is_scaled:
                self._dots(axes, part, along, noise.standardised(data.y, predicted))
            else:
                self._dots(axes, part, along, data.y - predicted, dy=data.dy)
        axes.axhline(0, color=MODEL_COLOUR, linewidth=1.2)
        if column is None:
            axes.set_xscale("log" if self.is_logarithmic else "linear")
            write_name(axes.xaxis.label, f"predicted {self.model.target}")
        else:
            self._input_axis(axes, column)
        axes.set_ylabel("residual, in standard deviations" if is_scaled else "observed − predicted")
        if "outliers" in self.parts and not noise.is_exact:
            _compress_beyond(axes, _USUAL_RESIDUALS * (1.0 if is_scaled else noise.size))
        _finish(axes)

    def curve(
        self, axes: Axes, column: int, level: float | None, truth: Model | None = None
    ) -> None:
        model = self.model
        self._input_axis(axes, column)
        axes.set_yscale("log" if self.is_logarithmic else "linear")
        span = self.X[:, column].min(), self.X[:, column].max(), _CURVE_POINTS
        x = np.geomspace(*span) if axes.get_xscale() == "log" else np.linspace(*span)
        X = np.broadcast_to(x[:, np.newaxis], (len(x), len(model.names)))
        if truth:
            true = self._in_view(truth, X)
            axes.plot(x, true, color=TRUE_COLOUR, linewidth=5, alpha=0.35, label="true")
        for part, data in self.parts.items():
            self._dots(axes, part, data.X[:, column], data.y, dy=data.dy)
        label = "found" if truth else "model"
        axes.plot(x, self._in_view(model, X), color=MODEL_COLOUR, linewidth=1.4, label=label)
        if level and model.uncertainty:
            self._bands(axes, X, level)
        write_name(axes.yaxis.label, model.target)

    def surfaces(self, axes: Any, truth: Model | None) -> None:
        model = self.model
        mesh = np.meshgrid(*np.linspace(self.X.min(axis=0), self.X.max(axis=0), _SURFACE_POINTS).T)
        X = np.column_stack([side.ravel() for side in mesh])

        def heights(function: Model) -> Floats:
            return self._in_view(function, X).reshape(mesh[0].shape)

        if truth:
            true = heights(truth)
            axes.plot_surface(*mesh, true, color=TRUE_COLOUR, alpha=0.4, linewidth=0, label="true")
        else:
            for part, data in self.parts.items():
                self._dots(axes, part, *data.X.T, data.y)
        axes.plot_wireframe(*mesh, heights(model), color=MODEL_COLOUR, linewidth=0.4, label="found")
        names = (*model.names, model.target)
        for axis, name in zip((axes.xaxis, axes.yaxis, axes.zaxis), names, strict=True):
            write_name(axis.label, name)

    def predicted_against_observed(self, axes: Axes) -> None:
        for part, data in self.parts.items():
            self._dots(axes, part, data.y, self._predicted(data), dx=data.dy)
        if self.is_logarithmic:
            axes.set(xscale="log", yscale="log")
        ends = [self.y.min(), self.y.max()]
        axes.plot(ends, ends, color=MODEL_COLOUR, linewidth=1.2, label="exact")
        write_name(axes.xaxis.label, f"observed {self.model.target}")
        axes.set_ylabel("predicted")

    def _input_axis(self, axes: Axes, column: int) -> None:
        low, middle, high = np.quantile(self.X[:, column], [0, 0.5, 1])
        is_crowded = 0 < low < high / 100 and middle < high / 20  # Most rows, at the left
        # A power law is straight if both axes are logarithmic.
        suits_both = self.is_logarithmic and _is_wide(self.X[:, column]) and middle < high / 5
        if is_crowded or suits_both:
            axes.set_xscale("log")
        write_name(axes.xaxis.label, self.model.names[column])

    def _bands(self, axes: Axes, X: Floats, level: float) -> None:
        """They may widen the view as far as a curve may, and run out of it beyond."""
        model = self.model
        low, high = self._widened(np.concatenate([self.y, axes.dataLim.intervaly]), 0.5)
        limits = self._widened(np.array([low, high]), 1.0)
        for name, interval, alpha in (
            ("confidence", model.confidence_interval, 0.3),
            ("prediction", model.prediction_interval, 0.12),
        ):
            bounds = np.array(interval(X, level))
            known = np.isfinite(bounds).all(axis=0) & np.isfinite(self._in_view(model, X))
            if known.any():
                below, above = np.where(known, bounds.clip(*limits), np.nan)
                style: dict[str, Any] = {"color": MODEL_COLOUR, "alpha": alpha, "linewidth": 0}
                axes.fill_between(X[:, 0], below, above, label=f"{100 * level:g}% {name}", **style)
        bottom, top = axes.get_ylim()
        if bottom < low or high < top:
            axes.set_ylim(max(bottom, low), min(top, high))

    def _dots(
        self,
        axes: Axes,
        part: str,
        *coordinates: Floats,
        dx: Floats | None = None,
        dy: Floats | None = None,
    ) -> None:
        colour, marker = PART_STYLES[part]
        shown, count = len(coordinates[0]), self.counts[part]
        notes = [f"{shown:,} of {count:,}"] if shown < count else []
        if lost := int(np.isnan(coordinates[-1]).sum()):
            notes.append(f"{lost:,} off the plot")
        noun = part if part == "outliers" else f"{part} rows"
        label = noun + (f" ({', '.join(notes)})" if notes else "")
        is_crowded = (shown if part == "outliers" else len(self.y)) > _FEW_ROWS
        style: dict[str, Any] = {"color": colour, "rasterized": is_crowded, "linestyle": ""}
        style["zorder"] = 0.9 if is_crowded else 2  # A crowd would hide the bands
        if dx is not None or dy is not None:
            x, y = coordinates
            alpha = 0.12 if is_crowded else 0.6
            axes.errorbar(x, y, dy, dx, fmt="none", elinewidth=0.8, alpha=alpha, **style)
        size, alpha = (3, 0.5) if is_crowded else (4.5, 1.0)
        if part != "train":
            size, alpha = (1.3 if part == "test" else 1.7) * size, max(alpha, 0.85)
        axes.plot(*coordinates, marker=marker, ms=size, mew=0, alpha=alpha, label=label, **style)
        if part == "outliers" and len(coordinates) == 2:
            self._name_outliers(axes, *coordinates)

    def _name_outliers(self, axes: Axes, x: Floats, y: Floats) -> None:
        """Each on the side that has room."""
        middle = np.median(np.concatenate([line.get_xdata() for line in axes.lines]))
        for row, name in self.names.items():
            offset, side = (-7, "right") if x[row] > middle else (7, "left")
            note = axes.annotate("", (x[row], y[row]), (offset, 0), textcoords="offset points")
            note.set(ha=side, va="center", fontsize="small", color=PART_STYLES["outliers"][0])
            note.set_in_layout(False)
            write_name(note, name)

    def _widened(self, values: Floats, share: float) -> tuple[float, float]:
        """As the target's axis measures it."""
        if not self.is_logarithmic:
            return _widened(values, share)
        ends = np.clip(_widened(np.log10(values[values > 0]), share), -_DECADES, _DECADES)
        return 10 ** ends[0], 10 ** ends[1]

    def _predicted(self, data: Dataset) -> Floats:
        fitted = self.model.predict(self.parts["train"].X)
        view = self._widened(np.concatenate([self.y, fitted]), _FAR)
        return _within(self.model.predict(data.X), *view)

    def _in_view(self, function: Model, X: Floats) -> Floats:
        """Its values, with gaps where they are so far from the data that they would flatten it."""
        typical = np.sort(function.predict(self.X))[len(self.X) // 2]  # Of a fit that is far off
        return _within(function.predict(X), *self._widened(np.append(self.y, typical), 0.5))


def plot(outcome: Outcome, truth: Model | None) -> Picture:
    """With the formula as its title, and with two inputs as a surface."""
    model = outcome.model
    figure, drawing = Picture(7, 5.5), FitPlot(model, outcome.rows, outcome.result.outliers)
    if len(model.names) == 2:
        drawing.surfaces(figure.add_subplot(projection="3d", computed_zorder=False), truth)
    else:
        axes = figure.add_subplot()
        axes.grid(alpha=0.3)
        if len(model.names) == 1:
            drawing.curve(axes, 0, None if truth else LEVEL, truth)
        else:
            drawing.predicted_against_observed(axes)
    write_name(figure.suptitle(""), model.formula(precision=3))
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def _finish(axes: Axes) -> None:
    axes.grid(alpha=0.3)
    if axes.get_legend_handles_labels()[1] != ["train rows"]:
        axes.legend(loc="best", fontsize="small")


def _is_wide(values: Floats) -> bool:
    return bool(0 < values.min() < values.max() / _WIDE_RATIO)


def _names(outliers: Dataset, indices: Sequence[int]) -> dict[int, str]:
    """What to call each of a few outliers, by its place among them."""
    origins = outliers.origins
    if len(indices) > _MOST_NAMED:
        return {}
    if origins is None:
        return {row: f"index {index}" for row, index in enumerate(indices)}
    lines = enumerate(origins.lines.tolist())
    return {row: origins.label(row) or f"{origins.line_word} {line}" for row, line in lines}


def _compress_beyond(axes: Axes, usual: float) -> None:
    """Far outliers would flatten the other rows, whose pattern is what the plot is for."""
    farthest = np.abs(axes.dataLim.intervaly).max()
    if 0 < 3 * usual < farthest < math.inf:
        linear = float(f"{usual:.1g}")
        axes.set_yscale("symlog", linthresh=linear, linscale=1.5)
        decades = math.ceil(math.log10(farthest) - math.log10(linear))
        beyond = linear * 10.0 ** np.arange(0, decades + 1, 1 + decades // 5)
        ticks = [0, linear / 2, *beyond]
        axes.yaxis.set_major_locator(FixedLocator(sorted({*ticks, *(-tick for tick in ticks)})))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_locator(NullLocator())
        axes.autoscale_view()


@np.errstate(all="ignore")
def _thinned(data: Dataset, model: Model) -> Dataset:
    """The rows that stick out, and a random sample: even steps could fall in with a period."""
    if len(data.y) <= _MOST_ROWS:
        return data
    residuals = (model.noise or Noise()).residuals(data.y, model.predict(data.X))
    columns = [data.y, residuals, *(data.X[:, i] for i in model.used[:1])]
    extremes = [find(column) for column in columns for find in (np.argmin, np.argmax)]
    drawn = np.random.default_rng(0).choice(len(data.y), _MOST_ROWS, replace=False)
    return data.take(list(dict.fromkeys([*map(int, extremes), *drawn.tolist()]))[:_MOST_ROWS])


def _widened(values: Floats, share: float) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    low, high = float(finite.min()), float(finite.max())
    margin = share * (high - low or abs(high) or 1.0)
    return low - margin, high + margin


def _within(values: Floats, low: float, high: float) -> Floats:
    return np.where((low <= values) & (values <= high), values, np.nan)
