"""A picture of how a search's error fell."""

from matplotlib.figure import Figure

from cfr.result import Result


def plot(result: Result) -> Figure:
    figure = Figure(figsize=(7, 4.5), dpi=120, layout="constrained")
    axes = figure.subplots()
    counts = [*(at.evaluations for at in result.history), result.evaluations]
    losses = [*(at.loss for at in result.history), result.chosen.loss]
    axes.step(counts, losses, ".-", where="post", linewidth=1, label="best so far")
    axes.plot(counts[-1], losses[-1], "*", markersize=12, label="chosen model")
    if min(losses) > 0 and max(losses) > 10 * min(losses):
        axes.set_yscale("log")
    axes.set_xlim(left=0)
    axes.set(xlabel="evaluations", ylabel=result.objective)
    axes.grid(alpha=0.3)
    axes.legend()
    return figure
