"""Checks the costs of work against the clock, at each place where the core counts some.

It builds a copy of the package that tallies work by call site, runs short searches on tables of
many shapes, and finds the factor for each site that best predicts their CPU times.
"""

import argparse
import ctypes
import re
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls
from threadpoolctl import threadpool_limits

from comparison.builds import digest

ROOT = Path(__file__).resolve().parents[1]
Floats = NDArray[np.float64]

SEARCHES: dict[str, dict[str, Any]] = {
    "auto": {"method": "auto"},
    "auto, template": {"method": "auto", "template": "x0*f(x1) + g(x0, x1)"},
    "cfr": {"method": "cfr"},
    "cfr, classic": {"method": "cfr", "preset": "classic"},
    "gp": {"method": "gp"},
    "gp, classic": {"method": "gp", "preset": "classic"},
    "gp, team": {"method": "gp"},
    "grammar": {"method": "grammar"},
    "grammar, exhaustive": {"method": "grammar", "search": "exhaustive"},
    "mcts": {"method": "mcts"},
    "mcts, classic": {"method": "mcts", "preset": "classic"},
}
OBJECTIVES = ["mse", "mse", "mse", "abserr"]
SHORTEST_SECONDS = 0.03  # A shorter run is mostly Python's, whose work isn't counted.

# A run's time is taken to scatter by a fifth, and a site's factor by as much as the common one.
SCATTER = 0.2

_SITE = "const char* file = __builtin_FILE(), int line = __builtin_LINE()"
# A table by line keeps a tally's own cost to a few instructions.
_TALLIES = """
#include <string>
#include <vector>

inline std::vector<std::pair<const char*, double>> tallies[1024];

inline void tally(const char* file, int line, double amount) {
    for (auto& [known, sum] : tallies[line]) {
        if (known == file) {
            sum += amount;
            return;
        }
    }
    tallies[line].emplace_back(file, amount);
}

extern "C" [[gnu::used, gnu::visibility("default")]] inline const char* take_tallies() {
    static std::string text;
    text.clear();
    for (int line = 0; line < 1024; ++line) {
        for (const auto& [file, sum] : tallies[line]) {
            text += file + (":" + std::to_string(line)) + " " + std::to_string(sum) + "\\n";
        }
        tallies[line].clear();
    }
    return text.c_str();
}
"""


class Run(NamedTuple):
    search: str
    nanoseconds: float
    work: dict[str, float]


def with_tallies(budget_header: str) -> str:
    """The header in which `Effort::spend` and `spend_on_pass` also tally their amounts."""
    text, count = re.subn(
        r"(void spend\w*\(double amount)\) \{",
        rf"\1, {_SITE}) {{ tally(file, line, amount);",
        budget_header,
    )
    if count != 2:
        raise SystemExit("Effort's methods have changed, and this program must follow them")
    return text.replace("#pragma once", "#pragma once" + _TALLIES)


def tallying_package() -> ModuleType:
    """Imports the copy, which is kept in build/calibration until the sources change."""
    folders = ROOT / "cpp", ROOT / "python"
    kinds = "*.?pp", "*.py", "*.pyx"
    sources = [path for folder in folders for kind in kinds for path in folder.rglob(kind)]
    place = ROOT / "build/calibration" / digest([*sources, ROOT / "CMakeLists.txt"])[:12]
    if not place.exists():
        with tempfile.TemporaryDirectory() as scratch:
            for folder in folders:
                unbuilt = shutil.ignore_patterns("*.so", "__pycache__")
                shutil.copytree(folder, Path(scratch, folder.name), ignore=unbuilt)
            for name in ("CMakeLists.txt", "pyproject.toml", "README.md", "LICENSE"):
                shutil.copy(ROOT / name, scratch)
            header = Path(scratch, "cpp/core/budget.hpp")
            header.write_text(with_tallies(header.read_text("utf-8")), "utf-8")
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
            subprocess.run([*pip, "--target", place, scratch], check=True)
    sys.path.insert(0, str(place))
    import cfr

    if not Path(cfr.__file__).is_relative_to(place):
        raise SystemExit(f"{cfr.__file__} hides the copy: use an install that is not editable")
    return cfr


def random_table(rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Its law is a sum of terms in pairs of inputs, under noise that may or may not hide it."""
    rows, inputs = np.exp(rng.uniform(np.log([30, 2]), np.log([5_000, 40]))).astype(int)
    X = rng.uniform(rng.choice([-2, 0.3]), 3, (rows, inputs))
    terms = [
        lambda a, b: a * b,
        lambda a, b: a / (1 + b * b),
        lambda a, b: np.sin(a + 2 * b),
        lambda a, b: a * np.exp(-b * b),
    ]
    y = sum(
        rng.normal() * rng.choice(terms)(*X.T[rng.choice(inputs, 2, replace=False)])
        for _ in range(rng.integers(1, 6))
    )
    return X, y + 10 ** rng.uniform(-4, -0.5) * y.std() * rng.normal(size=rows)


def measured_runs(cfr: ModuleType, tables: int, effort: float) -> Iterator[Run]:
    take_tallies = ctypes.CDLL(import_module("cfr._core").__file__).take_tallies
    take_tallies.restype = ctypes.c_char_p
    for seed in range(tables + 1):
        rng = np.random.default_rng(seed)
        X, y = random_table(rng)
        names = [f"x{i}" for i in range(X.shape[1])]
        shared = {"effort": effort, "seed": seed, "threads": 1}
        for search, options in SEARCHES.items():
            start = time.process_time_ns()
            if "team" in search:
                targets = np.column_stack([y, y * X[:, 0]])
                cfr.Engine(**options, **shared).fit_team(X, 2, target=targets)
            else:
                objective = OBJECTIVES[seed % len(OBJECTIVES)]
                cfr.Engine(**options, **shared, objective=objective).fit(X, y, names=names)
            nanoseconds = time.process_time_ns() - start
            work: dict[str, float] = {}
            for site, amount in re.findall(r".*/cpp/(.+) (.+)", take_tallies().decode()):
                work[site] = work.get(site, 0.0) + float(amount)
            # The first table pays for the imports.
            if seed > 0 and nanoseconds > 1e9 * SHORTEST_SECONDS:
                yield Run(search, nanoseconds, work)


def fitted_factors(work: Floats, times: Floats) -> tuple[float, Floats, Floats]:
    """The common nanoseconds for a unit, each site's factor on that, and its standard error."""
    common = np.exp(np.log(times / work.sum(axis=1)).mean())
    design = np.vstack([common * work / times[:, None] / SCATTER, np.eye(work.shape[1])])
    wanted = np.concatenate([np.full(len(times), 1 / SCATTER), np.ones(work.shape[1])])
    return common, nnls(design, wanted)[0], np.sqrt(np.diag(np.linalg.inv(design.T @ design)))


def left_out_predictions(work: Floats, times: Floats) -> Floats:
    """Each run's time, by factors that were fitted to the others."""
    predictions = np.empty(len(times))
    for i in range(len(times)):
        common, factors, _ = fitted_factors(np.delete(work, i, axis=0), np.delete(times, i))
        predictions[i] = common * work[i] @ factors
    return predictions


def report(runs: list[Run]) -> None:
    sites = sorted({site for run in runs for site in run.work})
    work = np.array([[run.work.get(site, 0.0) for site in sites] for run in runs])
    times = np.array([run.nanoseconds for run in runs])
    common, factors, errors = fitted_factors(work, times)
    shares = work / work.sum(axis=1, keepdims=True)

    print(f"Over {len(runs)} runs a unit of work takes {common:.2f} ns.")
    print("A site's factor is on top of that: above 1, it counts too little.\n")
    print(f"{'Site':<46}{'Mean share':>11}{'Largest':>9}{'Factor':>8}")
    for i in np.argsort(-shares.mean(axis=0)):
        share = f"{shares[:, i].mean():>11.1%}{shares[:, i].max():>9.1%}"
        print(f"{sites[i]:<46}{share}{factors[i]:>8.2f} ± {errors[i]:.2f}")

    def error(ratios: Floats) -> float:
        return float(np.expm1(np.sqrt(np.mean(np.log(ratios) ** 2))))

    per_unit, refitted = times / work.sum(axis=1), times / left_out_predictions(work, times)
    print("\nErrors are root mean squares of the log ratio of time to its prediction from work.\n")
    print(f"{'Search':<22}{'Runs':>5}{'ns a unit':>11}{'Range':>13}{'Error':>7}{'Refitted':>10}")
    for search in dict.fromkeys(run.search for run in runs):
        own = np.array([run.search == search for run in runs])
        span = f"{per_unit[own].min():.2f}..{per_unit[own].max():.2f}"
        print(
            f"{search:<22}{own.sum():>5}{np.median(per_unit[own]):>11.2f}{span:>13}"
            f"{error(per_unit[own] / common):>7.0%}{error(refitted[own]):>10.0%}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=20, help="each gets every search")
    parser.add_argument("--effort", type=float, default=0.3, help="of each search")
    arguments = parser.parse_args()
    cfr = tallying_package()
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        report(list(measured_runs(cfr, arguments.tables, arguments.effort)))


if __name__ == "__main__":
    main()
