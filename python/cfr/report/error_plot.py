"""Pictures of how the error fell: during a search, and along its front."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator

from cfr.model import Result
from cfr.report.canvas import MODEL_COLOUR, PART_STYLES, Picture

_LARGEST = 1e150  # Beyond it, the ticks of an axis overflow


def plot(result: Result) -> Picture:
    figure = Picture(7, 4.5)
    convergence(figure.add_subplot(), result)
    return figure


def convergence(axes: Axes, result: Result) -> None:
    counts = [*(at.evaluations for at in result.history), result.evaluations]
    losses = _drawable([*(at.loss for at in result.history), result.chosen.loss])
    colour, _ = PART_STYLES["train"]
    axes.step(counts, losses, ".-", where="post", color=colour, linewidth=1, label="choice so far")
    _finish(axes, counts[-1], losses[-1])
    axes.set_xlim(0, 1.05 * max(*counts, 1))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.xaxis.set_major_formatter(EngFormatter(sep="", usetex=False))
    axes.set(xlabel="evaluations", ylabel=result.objective)


def front(axes: Axes, result: Result, errors: Mapping[str, Sequence[float]], measure: str) -> None:
    """`errors` has those of the front's models, for each part of the rows."""
    sizes = [entry.size for entry in result.front]
    for part, values in errors.items():
        colour, marker = PART_STYLES[part]
        shown = _drawable(values)
        axes.plot(sizes, shown, color=colour, marker=marker, ms=4, linewidth=1, label=part)
    chosen = result.front.index(result.chosen)
    _finish(axes, sizes[chosen], _drawable(errors["train"])[chosen])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="size (nodes)", ylabel=measure)


def _drawable(errors: Sequence[float]) -> list[float]:
    return [error if abs(error) < _LARGEST else np.nan for error in errors]


def _finish(axes: Axes, x: float, y: float) -> None:
    """Mark the chosen model, and pick a scale on which every error has a place."""
    axes.plot(x, y, "*", markersize=14, color=MODEL_COLOUR, label="chosen model")
    (low, high), least = axes.dataLim.intervaly, axes.dataLim.minposy
    if low >= 0 and high > 10 * least:
        if low > 0:
            axes.set_yscale("log")
        else:
            decade = 10 ** np.floor(np.log10(max(least, high / _LARGEST)))
            room = max(1.0, np.log10(high / decade) / 8)
            axes.set_yscale("symlog", linthresh=decade, linscale=room)
            axes.set_ylim(-decade / 3, 3 * high)
    axes.grid(alpha=0.3)
    axes.legend(loc="best", fontsize="small")
