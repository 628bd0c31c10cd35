"""The report's plots as matplotlib figures. Each draws on `ax` if given, and returns the figure."""

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cfr.errors import InputError
from cfr.model import Model, Result
from cfr.report import error_plot
from cfr.report.canvas import Picture
from cfr.report.fit_plot import LEVEL, FitPlot
from cfr.report.measure import loss_measure
from cfr.report.outcome import Arrays, Split
from cfr.report.outliers import stand_out

__all__ = ["convergence", "fit", "front", "residuals"]


def fit(
    model: Model | Result,
    X: Any,
    y: Any,
    *,
    dy: Any = None,
    test: Arrays | None = None,
    level: float | None = LEVEL,
    ax: Axes | None = None,
) -> Figure:
    """The curve over the rows if the model reads one input, else predicted against observed.

    `dy` gives error bars. `test` holds other rows, as (X, y) or (X, y, weights, dy). A model with
    uncertainty has its confidence and prediction bands at `level`, unless that is None. Given a
    result and the rows that it was fitted to, its outliers are marked.
    """
    plot = _fit_plot(model, (X, y, None, dy), test)
    return _drawn(lambda axes: plot.fit(axes, level), ax)


def residuals(
    model: Model | Result,
    X: Any,
    y: Any,
    *,
    dy: Any = None,
    test: Arrays | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Observed less predicted, against the model's one input or else against its prediction.

    Where the noise grows with the value, they are in its standard deviations.
    """
    return _drawn(_fit_plot(model, (X, y, None, dy), test).residuals, ax)


def front(result: Result, *, ax: Axes | None = None) -> Figure:
    """The error of the best model of each size, with the chosen one marked."""
    measure = loss_measure(_checked(result))
    errors = {"train": [measure.of_loss(entry.loss) for entry in result.front]}
    return _drawn(lambda axes: error_plot.front(axes, result, errors, measure), ax)


def convergence(result: Result, *, ax: Axes | None = None) -> Figure:
    """The loss of the search's choice as its work went on, or its score if it finds the noise."""
    return _drawn(lambda axes: error_plot.convergence(axes, _checked(result)), ax)


def _fit_plot(model: Model | Result, train: Arrays, test: Arrays | None) -> FitPlot:
    outliers = model.outliers if isinstance(model, Result) else ()
    model = model.model if isinstance(model, Result) else model
    if not isinstance(model, Model):
        raise InputError(f"can't plot a {type(model).__name__}; give one Model, or a Result")
    rows = Split.given([model], train, test)
    return FitPlot(model, rows, outliers if stand_out(rows.train, outliers, model) else ())


def _checked(result: Result) -> Result:
    if not isinstance(result, Result):
        raise InputError(f"can't plot a {type(result).__name__}; give the Result of Engine.fit")
    return result


def _drawn(draw: Callable[[Axes], None], ax: Axes | None) -> Figure:
    axes = Picture().add_subplot() if ax is None else ax
    if not isinstance(axes, Axes):
        raise InputError(f"ax must be one matplotlib Axes, not {type(ax).__name__}")
    draw(axes)
    figure: Figure = axes.figure.figure  # Of a subfigure too, this is the whole
    return figure
