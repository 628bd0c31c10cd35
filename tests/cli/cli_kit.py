"""Running the command, and making data for it."""

import csv
import json
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

TEST_DATA = Path(__file__).parents[2] / "TestData"
COMMAND = [sys.executable, "-m", "cfr"]
QUICK = "-g 3 --threads 1"
ARGON = f"-t {shlex.quote(str(TEST_DATA / 'Argon.csv'))} {QUICK}"


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        def refuse(constant):
            raise AssertionError(f"{constant} is not JSON")

        return json.loads(self.out, parse_constant=refuse)

    def row(self, label):
        """What follows the label on its line of the report."""
        lines = (line.strip() for line in self.out.splitlines())
        return next(line for line in lines if line.startswith(f"{label}  "))[len(label) :].strip()

    def section(self, title):
        """The lines under a title."""
        return next(s for s in self.out.split("\n\n") if s.startswith(title)).splitlines()[1:]


def write_csv(path, columns):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        rows = np.column_stack(list(columns.values())).tolist()
        csv.writer(file).writerows([list(columns), *rows])


def read_csv(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_columns(path):
    rows = read_csv(path)
    return {name: np.array([float(row[name]) for row in rows]) for name in rows[0]}


def noisy_curve(rows=40):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 5, rows)
    return {"y": 3 + 8 / (1 + x) + rng.normal(0, 0.02, rows), "x": x}


def evaluate(formula, columns):
    return eval(formula, vars(np) | columns)
