"""SRSD's laws, which have their true constants and inputs that span decades."""

import csv
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from common.measuring import Figures, Measures, in_parallel
from common.protocol import SEED, Options, Rows, column, find, search
from common.recovery import ROWS, Formula, is_wide_recovered


class Variant(NamedTuple):
    level: float = 0.0
    outliers: bool = False
    dummies: bool = False


VARIANTS = {
    "clean": Variant(),
    "noise": Variant(level=0.01),
    "outliers": Variant(level=0.01, outliers=True),
    "dummies": Variant(dummies=True),
}


class Range(NamedTuple):
    """Of an input's size, which is drawn before its sign."""

    kind: str
    low: float
    high: float
    signs: str = "+"

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        if self.kind == "log":
            sizes = np.exp(rng.uniform(np.log(self.low), np.log(self.high), ROWS))
        elif self.kind == "int":
            sizes = rng.integers(int(self.low), int(self.high), ROWS, endpoint=True)
        else:
            sizes = rng.uniform(self.low, self.high, ROWS)
        return sizes * rng.choice([float(f"{sign}1") for sign in self.signs], ROWS)


@dataclass(frozen=True)
class WideLaw(Formula):
    ranges: tuple[Range, ...]

    def draw(self, rng: np.random.Generator) -> Rows:
        """Without the rows whose target single precision couldn't hold."""
        X = np.column_stack([each.draw(rng) for each in self.ranges])
        y = self.values(X)
        return Rows(X, y).take((np.abs(y) >= 1e-38) & (np.abs(y) <= 1e38))

    def with_dummies(self, rng: np.random.Generator) -> WideLaw:
        """With one to three more inputs, at random places, that the law doesn't read."""
        names, ranges = list(self.names), list(self.ranges)
        for number, low in enumerate(10 ** rng.uniform(-32, 30, rng.integers(1, 4))):
            place = rng.integers(len(names) + 1)
            names.insert(place, f"dummy{number}")
            ranges.insert(place, Range("log", low, 100 * low))
        return WideLaw(self.name, self.formula, tuple(names), tuple(ranges))


def read_wide_laws(folder: Path) -> list[WideLaw]:
    """From a table of names, formulas, and `name:kind:low:high:signs` for each variable."""
    with find(folder, "srsd").open() as file:
        rows = list(csv.DictReader(file))
    laws = []
    for row in rows:
        fields = (variable.split(":") for variable in row["variables"].split())
        ranges = {
            name: Range(kind, float(low), float(high), signs)
            for name, kind, low, high, signs in fields
        }
        laws.append(WideLaw(row["name"], row["formula"], tuple(ranges), tuple(ranges.values())))
    return laws


def spoiled(y: np.ndarray, variant: Variant, rng: np.random.Generator) -> np.ndarray:
    y = y * (1 + variant.level * rng.normal(size=len(y)))
    if variant.outliers:
        rows = rng.choice(len(y), round(0.03 * len(y)), replace=False)
        y[rows] *= rng.uniform(2, 10, len(rows))
    return y


def recover_wide(law: WideLaw, variant: Variant, seed: int, limit: Options) -> Measures:
    rng = np.random.default_rng([seed, zlib.crc32(law.name.encode())])
    law = law.with_dummies(rng) if variant.dummies else law
    (X, y), fresh = law.draw(rng), law.draw(rng)
    rows = Rows(X, spoiled(y, variant, rng))
    # The names only make the formula readable: no search looks at them.
    model, seconds = search(rows, {"method": "auto", "seed": seed} | limit, law.names)
    return {
        "recovered": is_wide_recovered(model, law, fresh, variant.level),
        "cpu_seconds": seconds,
        "law": law.formula,
        "formula": model.formula(precision=4),
    }


def wide_laws(folder: Path) -> Figures:
    laws, shares = read_wide_laws(folder), {}
    for name, variant in VARIANTS.items():
        runs = in_parallel(recover_wide, [(law, variant, SEED, {"time_limit": 2}) for law in laws])
        for law, run in zip(laws, runs, strict=True):
            verdict = "recovered" if run["recovered"] else "missed"
            print(f"{law.name}, {name}: {law.formula}\n    {verdict}: {run['formula']}")
        shares[name] = column(runs, "recovered").mean()
    return {"laws": len(laws)} | shares


def wide_laws_thorough(folder: Path) -> Figures:
    """Clean, in 30 s. A run that finds an exact fit ends early."""
    laws = read_wide_laws(folder)
    runs = in_parallel(recover_wide, [(law, Variant(), SEED, {"time_limit": 30}) for law in laws])
    for law, run in zip(laws, runs, strict=True):
        if not run["recovered"]:
            print(f"{law.name}: {law.formula}\n    missed: {run['formula']}")
    return {"laws": len(laws), "clean": column(runs, "recovered").mean()}


SECTIONS = (wide_laws, wide_laws_thorough)
