"""Pictures of how the error fell: during a search, and along its front."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator

from cfr.data.scores import finds_noise
from cfr.model import Result
from cfr.report.canvas import MODEL_COLOUR, PART_STYLES, Picture
from cfr.report.measure import Measure, loss_measure
from cfr.report.outcome import Outcome

_LARGEST = 1e150  # Beyond it, the ticks of an axis overflow


def plot(outcome: Outcome) -> Picture:
    figure = Picture(7, 4.5)
    convergence(figure.add_subplot(), outcome.result, outcome.course)
    return figure


def convergence(axes: Axes, result: Result, course: Sequence[float] | None = None) -> None:
    """`course` has the history's errors. Without it, only scores compare across kinds of noise."""
    measure, chosen = loss_measure(result), result.chosen
    if course is None and finds_noise(result.objective):
        losses, label = _drawable([*(at.score for at in result.history), chosen.score]), "score"
    else:
        course = [at.loss for at in result.history] if course is None else course
        losses, label = _in(measure, [*course, measure.of_loss(chosen.loss)]), _label(measure)
    counts = [*(at.evaluations for at in result.history), result.evaluations]
    colour, _ = PART_STYLES["train"]
    axes.step(counts, losses, ".-", where="post", color=colour, linewidth=1, label="choice so far")
    _finish(axes, counts[-1], losses[-1])
    axes.set_xlim(0, 1.05 * max(*counts, 1))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.xaxis.set_major_formatter(EngFormatter(sep="", usetex=False))
    axes.set(
        xlabel="evaluations",
        ylabel=label,
    )


def front(
    axes: Axes, result: Result, errors: Mapping[str, Sequence[float]], measure: Measure
) -> None:
    """`errors` has those of the front's models, for each part of the rows."""
    sizes = [entry.size for entry in result.front]
    drawn = {part: _in(measure, values) for part, values in errors.items()}
    for part, shown in drawn.items():
        colour, marker = PART_STYLES[part]
        axes.plot(sizes, shown, color=colour, marker=marker, ms=4, linewidth=1, label=part)
    chosen = result.front.index(result.chosen)
    _finish(axes, sizes[chosen], drawn["train"][chosen])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="size (nodes)", ylabel=_label(measure))


def _label(measure: Measure) -> str:
    return measure.heading + " (%)" * measure.is_share


def _in(measure: Measure, errors: Sequence[float]) -> list[float]:
    return _drawable([100 * error if measure.is_share else error for error in errors])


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
