"""Accuracy on the sets of PMLB that a folder holds: auto and gp beside Operon, and each other."""

from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from default_run import default_cost
from protocol import (
    Outcome,
    blow_ups,
    find,
    mean_ratio,
    median,
    over_seeds,
    paper_errors,
    run_cfr,
    run_operon,
    run_parts,
)

SEED = 2027
SINGLE_METHODS = ("cfr", "gp", "grammar", "mcts")
KINDS = {"Friedman sets": True, "other sets": False}


def _paths(folder: Path, friedman: bool) -> list[Path]:
    paths = sorted(folder.rglob("[0-9]*.tsv.gz"))
    return [path for path in paths if ("_fri_" in path.name) == friedman]


@cache
def _runs(folder: Path, friedman: bool, method: str, seconds: float, split: int) -> list[Outcome]:
    """One for each set."""
    options = {"method": method, "time_limit": seconds}
    run, setting = (run_operon, seconds) if method == "Operon" else (run_cfr, options)
    return list(chain(*over_seeds(run, _paths(folder, friedman), [SEED + split], setting)))


def _errors(runs: list[Outcome]) -> np.ndarray:
    """Below the rounding of single precision, in which the files are, all fits are alike."""
    return np.array([max(run.test_mse, 1e-12 * run.mean_mse) for run in runs])


def _compare(folder: Path, method: str, seconds: float, their_seconds: int) -> None:
    for kind, friedman in KINDS.items():
        theirs = _runs(folder, friedman, "Operon", their_seconds, 0)
        ours = _runs(folder, friedman, method, seconds, 0)
        errors = _errors(ours) / _errors(theirs)
        size = np.median([our.size / their.size for our, their in zip(ours, theirs, strict=True)])
        behind = [
            p.name[:-7] for p, e in zip(_paths(folder, friedman), errors, strict=True) if e > 1.1
        ]
        print(
            f"{method} in {seconds} s, Operon in {their_seconds} s, {len(ours)} {kind}:"
            f" test MSE {mean_ratio(errors):.2f}x, size {size:.2f}x,"
            f" ahead or within 2% on {(errors <= 1.02).sum()};"
            f" median CPU s {median(ours, 'cpu_seconds'):.2f}"
            f" and {median(theirs, 'cpu_seconds'):.2f};"
            f" over 10% behind on {behind}",
            flush=True,
        )


def peers(folder: Path) -> None:
    for seconds, their_seconds in ((2, 10), (1, 5), (2, 2), (1, 1)):
        _compare(folder, "auto", seconds, their_seconds)
    _compare(folder, "gp", 2, 5)


def plot(folder: Path) -> None:
    """Writes error-against-time.png. After `peers` it reuses those runs."""
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    times = {"auto": (0.25, 0.5, 1, 2), "Operon": (1, 2, 5, 10)}
    for axes, (kind, friedman) in zip(figure.subplots(1, 2), KINDS.items(), strict=True):
        reference = _errors(_runs(folder, friedman, "Operon", 10, 0))
        for method, limits in times.items():
            errors = [_errors(_runs(folder, friedman, method, each, 0)) for each in limits]
            ratios = [mean_ratio(each / reference) for each in errors]
            print(kind, method, dict(zip(limits, np.round(ratios, 2).tolist(), strict=True)))
            axes.plot(limits, ratios, "o-", label=method)
        ticks = sorted({*chain(*times.values())})
        axes.set(title=f"{len(reference)} {kind}", xlabel="seconds on one core", xscale="log")
        axes.set(ylabel="test MSE over Operon's at 10 s", ylim=(0, None))
        axes.set_xticks(ticks, labels=[f"{tick:g}" for tick in ticks])
        axes.minorticks_off()
        axes.legend()
    figure.savefig("error-against-time.png", dpi=100)


def single_methods(folder: Path) -> None:
    """In 1 s each. The other sets are small and noisy, so they get three splits."""
    for kind, friedman in KINDS.items():
        splits = range(1 if friedman else 3)
        errors = {
            method: np.median([_errors(_runs(folder, friedman, method, 1, s)) for s in splits], 0)
            for method in ("auto", *SINGLE_METHODS)
        }
        best = np.min([errors[method] for method in SINGLE_METHODS], axis=0)
        for method, own in errors.items():
            print(
                f"{len(best)} {kind}, {method}: within 10% of the best single method on"
                f" {(own <= 1.1 * best).sum()}; test MSE {mean_ratio(own / best):.2f}x",
                flush=True,
            )
        pairs = zip(_paths(folder, friedman), errors["auto"] / best, strict=True)
        print("auto is further behind on", {p.name[:-7]: f"{e:.2f}" for p, e in pairs if e > 1.1})


def robustness(folder: Path) -> None:
    paths = [find(folder, name) for name in paper_errors()]
    for method in ("auto", "gp"):
        runs = over_seeds(run_cfr, paths, range(SEED, SEED + 16), {"method": method})
        print(f"{method}: {blow_ups(chain(*runs))}", flush=True)


def cost(_: Path) -> None:
    for options in ({}, {"generations": 20}, {"generations": 1_500}):
        print("gp", default_cost("gp", **options))


if __name__ == "__main__":
    run_parts(__doc__, peers, plot, single_methods, robustness, cost)
