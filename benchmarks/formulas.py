"""Accuracy and speed of fit_formula on NIST's certified problems, and its intervals' coverage.

    python benchmarks/formulas.py FOLDER [nist] [unaided] [coverage]

FOLDER holds the 27 .dat files of NIST's StRD for nonlinear regression, at any depth. The goals are
6 digits of each parameter and 4 of each standard error from both starts, in half the time of
SciPy's curve_fit, and 95% intervals that cover the truth 93 to 97% of the time.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from scipy.optimize import curve_fit

import cfr
from cfr.base.typing import Floats
from cfr.model.intervals import quantile
from measuring import least_seconds
from protocol import run_parts

GOALS = (6.0, 4.0)
# Its residuals are the rounding of its data, which double precision can't resolve.
WITHOUT_ERRORS = "Lanczos1"
# Some copies of Roszman1 have this b1, which doesn't give its certified sum of squares.
MISPRINT = ("1.20196866396E-0", "2.0196866396E-01")
TOLERANCES = (1.49012e-8, *(10.0**-digits for digits in range(9, 16)))

Estimate = tuple[Floats, Floats]


@dataclass(frozen=True)
class Problem:
    name: str
    formula: str
    inputs: list[str]
    X: Floats
    y: Floats
    starts: Floats
    certified: Estimate
    sum_of_squares: float

    @classmethod
    def read(cls, path: Path) -> "Problem":
        text = path.read_text().replace(*MISPRINT)
        left, right = re.findall(r"(?s)\n +(y|log\[y\]) += (.*?)\+ +e\s*\n", text)[0]
        formula = " ".join(right.replace("[", "(").replace("]", ")").split())
        table = np.array(re.findall(r"b\d+ *= +(\S+) +(\S+) +(\S+) +(\S+) *\n", text), float).T
        header, *lines = text.rpartition("Data:")[2].splitlines()
        rows = np.loadtxt(lines)
        y = rows[:, 0].copy() if left == "y" else np.log(rows[:, 0])
        squares = float(re.findall(r"Residual Sum of Squares: +(\S+)", text)[0])
        X = np.asfortranarray(rows[:, 1:])
        return cls(path.stem, formula, header.split()[1:], X, y, table[:2], (*table[2:],), squares)

    @property
    def parameters(self) -> list[str]:
        return [f"b{number + 1}" for number in range(self.starts.shape[1])]

    def digits(self, estimate: Estimate) -> tuple[float, ...]:
        """Of the worst parameter and of the worst standard error."""
        misses = np.abs(np.divide(estimate, self.certified) - 1).max(axis=1)
        return tuple(-np.log10(np.clip(np.nan_to_num(misses, nan=1.0), 1e-11, 1.0)) + 0.0)

    def is_met(self, estimate: Estimate) -> bool:
        values, errors = self.digits(estimate)
        return values >= GOALS[0] and (errors >= GOALS[1] or self.name == WITHOUT_ERRORS)

    def by_cfr(self, start: Floats) -> Callable[[], Estimate]:
        names = self.parameters
        given = dict(zip(names, start.tolist(), strict=True))

        def fit() -> Estimate:
            found = cfr.fit_formula(self.formula, self.X, self.y, names=self.inputs, start=given)
            values, errors = found.model.parameters, found.model.standard_errors
            return np.array([values[b] for b in names]), np.array([errors[b] for b in names])

        return fit

    def by_scipy(self, start: Floats) -> Callable[[], Estimate]:
        """With the loosest tolerance that meets the goal, or else that comes as close as any."""
        unpack = f"{', '.join(self.inputs)} = X; " if len(self.inputs) > 1 else ""
        scope = dict(vars(np))
        arguments = ", ".join(["X" if unpack else "x", *self.parameters])
        exec(f"def function({arguments}): {unpack}return {self.formula}", scope)
        x = self.X.T if unpack else self.X[:, 0]

        def fit(tolerance: float) -> Estimate:
            values, covariance = curve_fit(
                scope["function"], x, self.y, start, ftol=tolerance, xtol=tolerance, maxfev=100_000
            )
            return values, np.sqrt(np.diag(covariance))

        def merit(tolerance: float) -> tuple[bool, float]:
            estimate = fit(tolerance)
            return (
                (True, 0) if self.is_met(estimate) else (False, round(self.digits(estimate)[0], 1))
            )

        return partial(fit, max(TOLERANCES, key=merit))


def problems(folder: Path) -> list[Problem]:
    paths = [path for path in folder.rglob("*.dat") if b"StRD" in path.read_bytes()[:100]]
    if not paths:
        raise SystemExit(f"{folder} holds none of NIST's .dat files")
    return [Problem.read(path) for path in sorted(paths)]


def nist(folder: Path) -> None:
    print(f"{'':16}{'cfr: digits':>13}{'ms':>8}{'SciPy: digits':>16}{'ms':>8}{'ratio':>7}")
    times, misses, met = [], [], np.zeros(2, int)
    for problem in problems(folder):
        for number, start in enumerate(problem.starts, 1):
            fits = problem.by_cfr(start), problem.by_scipy(start)
            estimates = [fit() for fit in fits]
            ours, theirs = ("{:4.1f} {:4.1f}".format(*problem.digits(e)) for e in estimates)
            times.append(1e3 * np.array(least_seconds(fits, turns=7, repeat=3)))
            a, b = times[-1]
            line = f"{problem.name:10}{number:<6}{ours:>13}{a:8.3f}{theirs:>16}{b:8.3f}{b / a:7.1f}"
            print(line)
            met += [problem.is_met(estimate) for estimate in estimates]
            misses += [] if problem.is_met(estimates[0]) else [line]
    total = np.sum(times, axis=0)
    print(f"To the goal's digits: cfr {met[0]}, SciPy {met[1]} of {len(times)}")
    print(f"Total: {total[0]:.1f} ms against {total[1]:.1f} ms, {total[1] / total[0]:.1f}x")
    print(f"Geometric mean: {geometric_mean(b / a for a, b in times):.1f}x")
    print("Misses:", *(misses or ["none"]), sep="\n")


def unaided(folder: Path, seeds: int = 5) -> None:
    """How often a fit without starting values reaches the certified sum of squares."""
    missed, all_problems = [], problems(folder)
    for problem in all_problems:
        for seed in range(seeds):
            fit = cfr.fit_formula(
                problem.formula, problem.X, problem.y, names=problem.inputs, seed=seed
            )
            if fit.chosen.loss * len(problem.y) > 1.000001 * problem.sum_of_squares + 1e-22:
                missed.append(problem.name)
    runs = seeds * len(all_problems)
    print(f"Without a start: {runs - len(missed)} of {runs} fits; missed: {' '.join(missed)}")


def coverage(_: Path, trials: int = 4_000) -> None:
    laws = {
        "a*x/(b + x)": ({"a": 5.0, "b": 2.0}, np.linspace(0.5, 10, 12)),
        "a*exp(-k*x) + c": ({"a": 4.0, "k": 0.6, "c": 1.0}, np.linspace(0, 8, 30)),
        "a*x + b": ({"a": 1e-3, "b": -1.7e6}, 1.7e9 + np.linspace(0, 3_000, 6)),
    }
    rng = np.random.default_rng(0)
    for formula, (truth, x) in laws.items():
        curve = eval(formula, vars(np) | truth | {"x": x})
        for dy in (None, np.linspace(0.03, 0.15, len(x))):
            hits = defaultdict(list)
            for y, new in curve + (0.1 if dy is None else dy) * rng.normal(
                size=(trials, 2, len(x))
            ):
                model = cfr.fit_formula(formula, x, y, dy=dy, names=["x"], start=truth).model
                t = quantile(0.95, len(x) - len(truth) if dy is None else None)
                for name, value in model.parameters.items():
                    hits[name].append(abs(value - truth[name]) <= t * model.standard_errors[name])
                low, high = model.confidence_interval(x)
                hits["confidence"].append((low <= curve) & (curve <= high))
                low, high = model.prediction_interval(x, dy=dy)
                hits["prediction"].append((low <= new) & (new <= high))
            shares = ", ".join(f"{name} {np.mean(hit):.1%}" for name, hit in hits.items())
            print(f"{formula}, {'without' if dy is None else 'with'} dy: {shares}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    run_parts(__doc__, nist, unaided, coverage)
