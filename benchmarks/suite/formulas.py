"""Accuracy and speed of fit_formula on NIST's certified problems, and its intervals' coverage."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from scipy import stats
from scipy.optimize import curve_fit

import cfr
from common.measuring import Figures, Measures, least_seconds
from common.protocol import column

# The digits that a fit must get right, of each parameter and of each standard error.
GOALS = (6.0, 4.0)
# Its residuals are the rounding of its data, which double precision can't resolve.
WITHOUT_ERRORS = "Lanczos1"
# Some copies of Roszman1 have this b1, which doesn't give its certified sum of squares.
MISPRINT = ("1.20196866396E-0", "2.0196866396E-01")
TOLERANCES = (1.49012e-8, *(10.0**-digits for digits in range(9, 16)))
COVERAGE_LAWS = {
    "a*x/(b + x)": ({"a": 5.0, "b": 2.0}, np.linspace(0.5, 10, 12)),
    "a*exp(-k*x) + c": ({"a": 4.0, "k": 0.6, "c": 1.0}, np.linspace(0, 8, 30)),
    "a*x + b": ({"a": 1e-3, "b": -1.7e6}, 1.7e9 + np.linspace(0, 3_000, 6)),
}

Estimate = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Problem:
    name: str
    formula: str
    inputs: list[str]
    X: np.ndarray
    y: np.ndarray
    starts: np.ndarray
    certified: Estimate
    sum_of_squares: float

    @classmethod
    def read(cls, path: Path) -> Problem:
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

    def by_cfr(self, start: np.ndarray) -> Callable[[], Estimate]:
        names = self.parameters
        given = dict(zip(names, start.tolist(), strict=True))

        def fit() -> Estimate:
            found = cfr.fit_formula(self.formula, self.X, self.y, names=self.inputs, start=given)
            values, errors = found.model.parameters, found.model.standard_errors
            return np.array([values[b] for b in names]), np.array([errors[b] for b in names])

        return fit

    def by_scipy(self, start: np.ndarray) -> Callable[[], Estimate]:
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


@cache
def problems(folder: Path) -> list[Path]:
    paths = [path for path in folder.rglob("*.dat") if b"StRD" in path.read_bytes()[:100]]
    if not paths:
        raise SystemExit(f"{folder} holds none of NIST's .dat files")
    return sorted(paths)


def certified_fit(path: Path, start: int, beside_scipy: bool = False) -> Measures:
    """From the first or the second of NIST's starts."""
    problem = Problem.read(path)
    ways = [problem.by_cfr, problem.by_scipy] if beside_scipy else [problem.by_cfr]
    fits = [way(problem.starts[start]) for way in ways]
    seconds = least_seconds(fits, turns=7, repeat=3)
    estimate = fits[0]()
    found = {"certified": problem.is_met(estimate), "digits": problem.digits(estimate)[0]}
    if beside_scipy:
        found |= {"scipy_certified": problem.is_met(fits[1]()), "scipy_seconds": seconds[1]}
    return found | {"seconds": seconds[0]}


def unaided_fit(path: Path, seed: int) -> Measures:
    """Whether a fit without starting values reaches the certified sum of squares."""
    problem = Problem.read(path)
    fit = cfr.fit_formula(problem.formula, problem.X, problem.y, names=problem.inputs, seed=seed)
    return {"solved": fit.chosen.loss * len(problem.y) <= 1.000001 * problem.sum_of_squares + 1e-22}


def intervals(formula: str, with_dy: bool, trials: int, seed: int) -> Measures:
    """How often the 95% intervals of the parameters, the curve and new rows cover the truth."""
    truth, x = COVERAGE_LAWS[formula]
    curve = eval(formula, vars(np) | truth | {"x": x})
    dy = np.linspace(0.03, 0.15, len(x)) if with_dy else None
    t = stats.norm.ppf(0.975) if with_dy else stats.t.ppf(0.975, len(x) - len(truth))
    noise = np.random.default_rng(seed).normal(size=(trials, 2, len(x)))
    hits = defaultdict(list)
    for y, new in curve + (dy if with_dy else 0.1) * noise:
        model = cfr.fit_formula(formula, x, y, dy=dy, names=["x"], start=truth).model
        for name, value in model.parameters.items():
            hits[name].append(abs(value - truth[name]) <= t * model.standard_errors[name])
        low, high = model.confidence_interval(x)
        hits["confidence"].append((low <= curve) & (curve <= high))
        low, high = model.prediction_interval(x, dy=dy)
        hits["prediction"].append((low <= new) & (new <= high))
    shares = [np.mean(hit) for hit in hits.values()]
    return {"shares": shares, "miss_rate": 1 - np.mean(shares)}


def nist(folder: Path) -> Figures:
    runs = [certified_fit(path, start, True) for path in problems(folder) for start in (0, 1)]
    ours, theirs = column(runs, "seconds"), column(runs, "scipy_seconds")
    unaided = [unaided_fit(path, seed) for path in problems(folder) for seed in range(5)]
    return {
        "problems": len(problems(folder)),
        "fits": len(runs),
        "certified": column(runs, "certified").sum(),
        "least_digits": int(column(runs, "digits").min()),
        "scipy_certified": column(runs, "scipy_certified").sum(),
        "total_speed": theirs.sum() / ours.sum(),
        "mean_speed": geometric_mean(theirs / ours),
        "least_speed": (theirs / ours).min(),
        "slower": (ours > theirs).sum(),
        "unaided_fits": len(unaided),
        "unaided_solved": column(unaided, "solved").sum(),
    }


def coverage(_: Path, trials: int = 4_000) -> Figures:
    runs = [
        intervals(law, with_dy, trials, 0) for law in COVERAGE_LAWS for with_dy in (False, True)
    ]
    shares = [share for run in runs for share in run["shares"]]
    return {"trials": trials, "least": min(shares), "most": max(shares)}


SECTIONS = (nist, coverage)
