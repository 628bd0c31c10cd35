"""How many of the Feynman and Strogatz laws the portfolio recovers."""

import csv
from pathlib import Path

import numpy as np

import cfr
from protocol import default_cost, find, in_parallel, load, run_parts
from recovery import Law, is_recovered, read_laws, rms

Problem = tuple[Law, np.ndarray, np.ndarray]


def problems(folder: Path, seed: int) -> list[Problem]:
    """The Feynman laws on drawn rows, and the Strogatz laws on those of their files."""
    rng = np.random.default_rng(seed)
    found = [(law, *law.draw(rng)) for law in read_laws(find(folder, "feynman"))]
    with find(folder, "strogatz").open() as file:
        for row in csv.DictReader(file):
            data = load(find(folder, row["name"]))
            ranges = (tuple(ends) for ends in (data.X.min(axis=0), data.X.max(axis=0)))
            found.append((Law(row["name"], row["formula"], data.names, *ranges), data.X, data.y))
    return found


def _recover(task: tuple[Problem, float, float]) -> bool:
    (law, X, y), level, seconds = task
    noisy = y + level * rms(y) * np.random.default_rng(0).normal(size=len(y))
    model = cfr.Engine("auto", time_limit=seconds, threads=1).fit(X, noisy).model
    return is_recovered(model, law, level)


def _report(folder: Path, seconds: float) -> None:
    for level in (0, 0.01):
        found = in_parallel(
            _recover, [(problem, level, seconds) for problem in problems(folder, 1)]
        )
        print(
            f"noise {level}, {seconds} s: {sum(found)} of {len(found)}, {np.mean(found):.0%}",
            flush=True,
        )


def quick(folder: Path) -> None:
    _report(folder, 2)


def thorough(folder: Path) -> None:
    _report(folder, 10)


def cost(_: Path) -> None:
    print(default_cost("auto"))


if __name__ == "__main__":
    run_parts(__doc__, quick, thorough, cost)
