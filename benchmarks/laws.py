"""How many laws the portfolio recovers: Feynman's and Strogatz's, and 30 applied ones."""

import csv
from pathlib import Path

import numpy as np

import cfr
from default_run import default_cost
from protocol import find, in_parallel, load, run_parts
from recovery import Law, is_recovered, is_symbolic_solution, read_laws, rms

Problem = tuple[Law, np.ndarray, np.ndarray]

SEED = 2027


def problems(folder: Path, seed: int) -> list[Problem]:
    """The Feynman laws on drawn rows, and the Strogatz laws on those of their files."""
    found = _drawn(find(folder, "feynman"), seed)
    with find(folder, "strogatz").open() as file:
        for row in csv.DictReader(file):
            data = load(find(folder, row["name"]))
            ranges = (tuple(ends) for ends in (data.X.min(axis=0), data.X.max(axis=0)))
            found.append((Law(row["name"], row["formula"], data.names, *ranges), data.X, data.y))
    return found


def _drawn(table: Path, seed: int) -> list[Problem]:
    rng = np.random.default_rng(seed)
    return [(law, *law.draw(rng)) for law in read_laws(table)]


def _recover(task: tuple[int, Problem, float, float]) -> tuple[bool, bool, float]:
    number, (law, X, y), level, seconds = task
    noisy = y + level * rms(y) * np.random.default_rng([SEED, number]).normal(size=len(y))
    result = cfr.Engine("auto", time_limit=seconds, threads=1, seed=SEED).fit(X, noisy)
    model = result.model
    return is_recovered(model, law, level), is_symbolic_solution(model, law, 2), result.seconds


def _report(folder: Path, seconds: float) -> None:
    applied = _drawn(Path(__file__).with_name("applied_laws.csv"), SEED)
    for level in (0, 0.01):
        for title, laws in (("Feynman, Strogatz", problems(folder, SEED)), ("applied", applied)):
            tasks = [(number, law, level, seconds) for number, law in enumerate(laws)]
            ours, theirs, times = np.transpose(in_parallel(_recover, tasks))
            print(
                f"{title}, noise {level}, {seconds} s: {ours.sum():.0f} of {len(laws)}"
                f" ({ours.mean():.0%}); by SRBench's criterion {theirs.sum():.0f}"
                f" ({theirs.mean():.0%}); median {np.median(times):.2f} s, most {times.max():.2f}",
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
