"""Accuracy on the sets of PMLB that a folder holds: auto and gp beside Operon, and each other."""

from collections import Counter
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from common.measuring import Figures, Measures, in_parallel
from common.protocol import SEED, column, mean_ratio, run_cfr, run_operon

SINGLE_METHODS = ("gp", "cfr", "mcts", "grammar")
KINDS = {"friedman": "Friedman sets", "real": "real tables"}
_PLOT = Path(__file__).parents[2] / "docs/images/error-against-time.png"


def tables(folder: Path, kind: str) -> dict[str, Path]:
    paths = sorted(folder.rglob("[0-9]*.tsv.gz"))
    if not paths:
        raise SystemExit(f"{folder} holds none of PMLB's numbered .tsv.gz files")
    return {
        path.name.removesuffix(".tsv.gz"): path
        for path in paths
        if ("_fri_" in path.name) == (kind == "friedman")
    }


@cache
def _runs(folder: Path, kind: str, method: str, seconds: float, split: int = 0) -> list[Measures]:
    """One for each set."""
    options = {"method": method, "time_limit": seconds}
    run, setting = (run_operon, seconds) if method == "Operon" else (run_cfr, options)
    return in_parallel(run, [(p, SEED + split, setting) for p in tables(folder, kind).values()])


def _beside_operon(folder: Path, method: str, seconds: float, their_seconds: int) -> Figures:
    found: Figures = {"seconds": seconds, "operon_seconds": their_seconds}
    for kind in KINDS:
        ours = _runs(folder, kind, method, seconds)
        theirs = _runs(folder, kind, "Operon", their_seconds)
        errors, sizes = (column(ours, name) / column(theirs, name) for name in ("test_mse", "size"))
        found[kind] = {
            "sets": len(ours),
            "error": mean_ratio(errors),
            "median_error": np.median(errors),
            "size": np.median(sizes),
            "level": (errors <= 1.02).sum(),
            "behind": np.array(list(tables(folder, kind)))[errors > 1.1],
        }
    return found


def _plot(folder: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.2), layout="constrained")
    times = {"auto": (0.25, 0.5, 1, 2), "Operon": (1, 2, 5, 10)}
    for axes, (kind, title) in zip(figure.subplots(1, 2), KINDS.items(), strict=True):
        reference = column(_runs(folder, kind, "Operon", 10), "test_mse")
        for method, limits in times.items():
            errors = [column(_runs(folder, kind, method, each), "test_mse") for each in limits]
            axes.plot(limits, [mean_ratio(each / reference) for each in errors], "o-", label=method)
        ticks = sorted({*chain(*times.values())})
        axes.set(title=f"{len(reference)} {title}", xlabel="seconds on one core", xscale="log")
        axes.set(ylabel="test MSE over Operon's at 10 s", ylim=(0, None))
        axes.set_xticks(ticks, labels=[f"{tick:g}" for tick in ticks])
        axes.minorticks_off()
        axes.legend()
    figure.savefig(_PLOT, dpi=100)


def auto_beside_operon(folder: Path) -> Figures:
    """It also draws the docs' plot of error against time."""
    table = [_beside_operon(folder, "auto", *times) for times in ((2, 10), (1, 5), (2, 2), (1, 1))]
    behind = Counter(name for row in table for kind in KINDS for name in row[kind].pop("behind"))
    _plot(folder)
    return {"table": table, "often_behind": sorted(name for name in behind if behind[name] >= 3)}


def gp_beside_operon(folder: Path) -> Figures:
    return _beside_operon(folder, "gp", 2, 5)


def single_methods(folder: Path) -> Figures:
    """In 1 s each. The real tables are small and noisy, so they get three splits."""
    table: Figures = {method: {} for method in ("auto", *SINGLE_METHODS)}
    of_auto = []
    for kind, splits in (("friedman", range(1)), ("real", range(3))):
        errors = {
            method: np.median(
                [column(_runs(folder, kind, method, 1, each), "test_mse") for each in splits], 0
            )
            for method in table
        }
        best = np.min([errors[method] for method in SINGLE_METHODS], axis=0)
        for method, own in errors.items():
            table[method][kind] = {
                "near": (own <= 1.1 * best).sum(),
                "error": mean_ratio(own / best),
            }
        of_auto.extend(errors["auto"] / best)
    return {"table": table, "behind": sum(each > 1.1 for each in of_auto), "worst": max(of_auto)}


SECTIONS = (auto_beside_operon, gp_beside_operon, single_methods)
