"""How many laws the portfolio recovers: Feynman's and Strogatz's, and 30 applied ones."""

import csv
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import cfr
from common.measuring import Figures, Measures, in_parallel
from common.protocol import SEED, Options, Rows, column, find, load, median, read, search
from common.recovery import Law, is_recovered, is_symbolic_solution, read_laws, rms

LEVELS = {"clean": 0.0, "noisy": 0.01}
_SYMPY_SECONDS = 2


@dataclass(frozen=True)
class TabulatedLaw(Law):
    """A search gets the rows of its file."""

    path: Path


def textbook_laws(folder: Path) -> list[Law]:
    laws = read_laws(find(folder, "feynman"))
    with find(folder, "strogatz").open() as file:
        for row in csv.DictReader(file):
            path = find(folder, row["name"])
            inputs = read(path).drop(columns="target")
            box = tuple(inputs.columns), tuple(inputs.min()), tuple(inputs.max())
            laws.append(TabulatedLaw(row["name"], row["formula"], *box, path))
    return laws


def applied_laws() -> list[Law]:
    return read_laws(Path(__file__).with_name("applied_laws.csv"))


def recover(law: Law, level: float, seed: int, options: Options, srbench: bool = False) -> Measures:
    """The noise is `level` times the target's root mean square."""
    rng = np.random.default_rng([seed, zlib.crc32(law.name.encode())])
    X, y = load(law.path) if isinstance(law, TabulatedLaw) else law.draw(rng)
    rows = Rows(X, y + level * rms(y) * rng.normal(size=len(y)))
    model, seconds = search(rows, {"method": "auto", "seed": seed} | options, law.names)
    found = {"recovered": is_recovered(model, law, level), "cpu_seconds": seconds}
    if srbench:
        found["srbench"] = is_symbolic_solution(model, law, _SYMPY_SECONDS)
    return found | {"law": law.formula, "formula": model.formula(precision=4)}


def _rates(folder: Path, seconds: float) -> Figures:
    found: Figures = {}
    for kind, laws in (("textbook", textbook_laws(folder)), ("applied", applied_laws())):
        found[kind] = {"laws": len(laws)}
        for noise, level in LEVELS.items():
            tasks = [(law, level, SEED, {"time_limit": seconds}, True) for law in laws]
            runs = in_parallel(recover, tasks)
            shares = {name: column(runs, name).mean() for name in ("recovered", "srbench")}
            found[kind][noise] = shares | {"median_seconds": median(runs, "cpu_seconds")}
    return found


def laws_quick(folder: Path) -> Figures:
    return _rates(folder, 2)


def laws_thorough(folder: Path) -> Figures:
    return _rates(folder, 10)


def _passes_as_itself(law: Law) -> bool:
    rows = law.draw(np.random.default_rng(0))
    # A search would give one number for a product such as 4*pi.
    model = cfr.fit_formula(str(law.symbolic.evalf()), *rows, names=law.names).model
    return is_symbolic_solution(model, law, _SYMPY_SECONDS)


def srbench_ceiling(folder: Path) -> Figures:
    """How many of the laws themselves pass SRBench's criterion."""
    kinds = {"feynman": read_laws(find(folder, "feynman")), "applied": applied_laws()}
    return {
        kind: {"laws": len(laws), "passed": sum(in_parallel(_passes_as_itself, zip(laws)))}
        for kind, laws in kinds.items()
    }


SECTIONS = (laws_quick, laws_thorough, srbench_ceiling)
