"""A picture of how a population developed."""

from collections.abc import Sequence

from matplotlib.ticker import MaxNLocator

from cfr.model import Generation
from cfr.report.canvas import Picture

# For each panel, the fields of a generation and their labels. The worst fitness has a panel of
# its own, since it is often so large that it would flatten the others.
_PANELS = {
    "fitness": {"mean": "mean", "best": "best"},
    "worst fitness": {"worst": "worst"},
    "duplicates": {"duplicates": "duplicates"},
    "children": {"better": "better than their parents", "worse": "worse"},
}
_MOST_MARKERS = 50


def plot(records: Sequence[Generation]) -> Picture:
    figure = Picture(8, 8)
    panels = figure.subplots(len(_PANELS), sharex=True, height_ratios=[2, 1, 1, 1])
    numbers = range(1, len(records) + 1)
    marker = "." if len(records) <= _MOST_MARKERS else ""
    for axes, (title, labels) in zip(panels, _PANELS.items(), strict=True):
        for field, label in labels.items():
            values = [getattr(record, field) for record in records]
            axes.plot(numbers, values, label=label, marker=marker, linewidth=1)
        low, high = axes.dataLim.intervaly
        if "fitness" not in title:
            axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        elif 0 < 10 * axes.dataLim.minposy < high and low >= 0:
            axes.set_yscale("log")
        if len(labels) > 1:
            axes.legend(
                ncols=2, loc="lower right", bbox_to_anchor=(1, 1), borderpad=0, frameon=False
            )
        axes.set_ylabel(title)
        axes.grid(alpha=0.3)
    panels[-1].set_xlabel("generation")
    panels[-1].xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.align_ylabels()
    return figure
