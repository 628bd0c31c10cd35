"""Continued-fraction regression beside Operon, CFR 2.5.1 and the CFR paper."""

import json
import tempfile
from itertools import chain
from pathlib import Path

import numpy as np

import cfr
from cfr import _core
from measuring import run_alone
from protocol import (
    blow_ups,
    find,
    load,
    mean_ratio,
    median,
    over_seeds,
    paper_errors,
    run_cfr,
    run_operon,
    run_parts,
)

SIX_SETS = ("Yacht", "Housing", "Heating", "Cooling", "Concrete", "airfoil")
# CPU seconds, train MSE and test MSE of CFR 2.5.1 (-O2) on split 0, with the settings below.
ORIGINAL = {
    "Yacht": (132, 3.63, 3.37),
    "Housing": (350, 26.9, 23.0),
    "Heating": (487, 13.7, 15.1),
    "Concrete": (627, 197, 171),
    "airfoil": (257, 48.9, 43.7),
}
PAPER_SETTINGS = {"preset": "classic", "generations": 200, "mutation_rate": 0.1, "delta": 0.1}


def peers(folder: Path) -> None:
    paths = [find(folder, name) for name in SIX_SETS]
    ours = over_seeds(run_cfr, paths, range(5), {})
    theirs = over_seeds(run_operon, paths, range(5), 10)
    print("set: our test MSE, size, CPU s; Operon's test MSE, size; ratios to CFR 2.5.1")
    to_operon, to_original = [], []
    for name, our, their in zip(SIX_SETS, ours, theirs, strict=True):
        error, seconds = median(our, "test_mse"), max(run.cpu_seconds for run in our)
        to_operon.append(error / median(their, "test_mse"))
        line = f"{name}: {error:.3g}, {median(our, 'size'):.0f}, {seconds:.2f}; "
        line += f"{median(their, 'test_mse'):.3g}, {median(their, 'size'):.0f}"
        if name in ORIGINAL:
            to_original.append(our[0].test_mse / ORIGINAL[name][2])
            line += f"; error {to_original[-1]:.3f}, {ORIGINAL[name][0] / seconds:.0f}x less CPU"
        print(line)
    print(
        f"test MSE: {mean_ratio(to_operon):.3f}x Operon, {mean_ratio(to_original):.3f}x CFR 2.5.1"
    )


def paper(folder: Path) -> None:
    published = paper_errors()
    paths = [find(folder, name) for name in published]
    for options in ({}, {"time_limit": 0.3}):
        outcomes = over_seeds(run_cfr, paths, range(1000, 1020), options)
        ratios = {
            name: median(runs, "test_mse") / error
            for (name, error), runs in zip(published.items(), outcomes, strict=True)
        }
        lost = [f"{name} ({ratio:.2f}x)" for name, ratio in ratios.items() if ratio >= 1]
        print(f"{options or 'defaults'}: ahead on {len(ratios) - len(lost)} of {len(ratios)} sets")
        print(f"  behind on {', '.join(lost) or 'none'}\n  {blow_ups(chain(*outcomes))}")


def classic(folder: Path) -> None:
    paths = [find(folder, name) for name in ORIGINAL]
    outcomes = over_seeds(run_cfr, paths, range(5), PAPER_SETTINGS)
    for (name, (seconds, error, _)), runs in zip(ORIGINAL.items(), outcomes, strict=True):
        slowest = max(run.cpu_seconds for run in runs)
        print(f"{name}: {slowest:.1f} CPU s, {seconds / slowest:.0f}x faster;", end=" ")
        print(f"train MSE {median(runs, 'train_mse'):.3g} against {error}")


def whole_process(folder: Path) -> None:
    argon = str(find(folder, "Argon"))
    for name, more in (("Argon", ["-T", argon]), ("Redshift", []), ("201_pol", [])):
        with tempfile.TemporaryDirectory() as scratch:
            words = ["-t", str(find(folder, name)), *more, "--json", "--threads", "1"]
            output, seconds, megabytes = run_alone("-m", "cfr", *words, "--out-dir", scratch)
        test = json.loads(output)["test"]
        print(f"{name}: {seconds:.2f} s, {megabytes:.0f} MB,", end=" ")
        print(f"test MSE {test['mse']:.3g}, R2 {test['r2']:.4f}")


def flags(folder: Path) -> None:
    data = load(find(folder, "Concrete"))
    variants = [{"objective": name} for name in _core.OBJECTIVES]
    variants += [{"normalisation": kind} for kind in ("none", "min-max", "decimal")]
    variants += [{"init": kind} for kind in ("random", "avg", "linreg")]
    variants += [{"type": 1}, {"integer_only": True}, {"integer_terms": 1}, {"origin": True}]
    variants += [{"nelder_mead": "4:250:10"}, {"delta": 0.1}, {"regression_chance": 1}]
    variants += [{"local_search_rows": 30}, {"window": 50}, {"depth": 30}]
    seconds = {}
    for options in [{}, *variants]:
        needs_dy = _core.OBJECTIVES[options.get("objective", "mse")]["needs_dy"]
        dy = np.sqrt(data.y) if needs_dy else None
        seconds[str(options)] = cfr.Engine(threads=1, **options).fit(data.X, data.y, dy=dy).seconds
    slowest = max(seconds, key=seconds.get)
    print(
        f"defaults: {seconds['{}']:.2f} s; slowest of {len(variants)} variants: {slowest},", end=" "
    )
    print(f"{seconds[slowest] / seconds['{}']:.1f}x")


if __name__ == "__main__":
    run_parts(__doc__, peers, paper, classic, whole_process, flags)
