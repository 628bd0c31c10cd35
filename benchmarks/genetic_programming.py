"""Genetic programming in half of Operon's time, on the sets of PMLB that a folder holds."""

from itertools import chain
from pathlib import Path

import numpy as np

from protocol import (
    blow_ups,
    default_cost,
    find,
    mean_ratio,
    median,
    over_seeds,
    paper_errors,
    run_cfr,
    run_operon,
    run_parts,
)


def peers(folder: Path) -> None:
    paths = sorted(folder.rglob("[0-9]*.tsv.gz"))
    for seed, seconds in enumerate((10, 5)):
        theirs = over_seeds(run_operon, paths, [seed], seconds)
        ours = over_seeds(run_cfr, paths, [seed], {"method": "gp", "time_limit": seconds / 2})
        print(
            f"Operon used {np.median([runs[0].cpu_seconds for runs in theirs]):.1f} CPU s;", end=" "
        )
        print(f"we at most {max(runs[0].cpu_seconds for runs in ours):.2f}")
        for label, friedman in (("Friedman sets", True), ("other sets", False)):
            pairs = [
                (our, their)
                for path, our, their in zip(paths, ours, theirs, strict=True)
                if ("_fri_" in path.name) == friedman
            ]
            errors = np.array([median(a, "test_mse") / median(b, "test_mse") for a, b in pairs])
            size = np.median([median(a, "size") / median(b, "size") for a, b in pairs])
            print(f"{seconds / 2} s against {seconds} s, {len(pairs)} {label}:", end=" ")
            print(f"test MSE {mean_ratio(errors):.2f}x, size {size:.2f}x,", end=" ")
            print(f"ahead or within 2% on {(errors <= 1.02).sum()}", flush=True)


def robustness(folder: Path) -> None:
    paths = [find(folder, name) for name in paper_errors()]
    print(blow_ups(chain(*over_seeds(run_cfr, paths, range(2000, 2016), {"method": "gp"}))))


def cost(_: Path) -> None:
    for options in ({}, {"generations": 20}, {"generations": 1_500}):
        print(default_cost("gp", **options))


if __name__ == "__main__":
    run_parts(__doc__, peers, robustness, cost)
