"""Runs a part of every benchmark on this build and another, and says what is beyond chance.

It exits with 1 if a figure is worse beyond chance, a promise is broken, or a case fails.
"""

import argparse
import pickle
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np

from common.measuring import CORES, Measures
from comparison.builds import BENCHMARKS, Build, CallError, digest
from comparison.paired import Difference, verdicts
from comparison.parts import PARTS, Case, Part

_SHARED_CODE = digest(BENCHMARKS.glob("common/*.py"))


class Pair(NamedTuple):
    case: Case
    ours: Measures
    theirs: Measures


def measure(build: Build, case: Case, store: Path | None) -> Measures:
    """A stored result serves while the build, the case and the benchmark's code are the same."""
    function = case.call.func
    code = _SHARED_CODE, digest([Path(sys.modules[function.__module__].__file__)])
    key = sha256(repr((build.digest, code, function.__name__, case.call.args)).encode()).hexdigest()
    if store and (store / key).exists():
        return pickle.loads((store / key).read_bytes()) | {"is_stored": True}
    try:
        found = build.run(case.call)
    except CallError as error:
        return {"error": str(error)}
    if store:
        (store / key).write_bytes(pickle.dumps(found))
    return found


def run_part(part: Part, cases: list[Case], builds: list[Build], store: Path | None) -> list[Pair]:
    """The builds take turns to go first, so that a busy machine slows them alike."""

    def run(number: int, case: Case) -> Pair:
        order = builds[::-1] if number % 2 else builds
        found = {build: measure(build, case, None if part.is_timed else store) for build in order}
        return Pair(case, *(found[build] for build in builds))

    with ThreadPoolExecutor(1 if part.is_timed else CORES) as pool:
        return list(pool.map(run, range(len(cases)), cases))


def show_cases(part: Part, pairs: list[Pair]) -> None:
    """The failures, and the formulas: all of them, or those that are judged differently."""

    def judgement(found: Measures) -> str:
        return ", ".join(name for name in part.measures if found.get(name) is True) or "missed"

    for case, ours, theirs in pairs:
        sides = {"this ": ours, "other": theirs}
        if failures := {side: found["error"] for side, found in sides.items() if "error" in found}:
            print(f"{case.group}: {case.name} FAILED")
            print(*(f"  {side} {error}" for side, error in failures.items()), sep="\n")
        elif "formula" in ours and (part.shows_formulas or judgement(ours) != judgement(theirs)):
            print(f"{case.group}: {case.name}: {ours['law']}")
            lines = {side: f"{judgement(each)}: {each['formula']}" for side, each in sides.items()}
            if len(set(lines.values())) == 1:
                lines = {"both ": lines["other"]}
            print(*(f"  {side} {line}" for side, line in lines.items()), sep="\n")


class Row(NamedTuple):
    title: str
    names: list[str]
    difference: Difference
    is_tested: bool


def rows_of(name: str, part: Part, pairs: list[Pair]) -> list[Row]:
    """One for each group and measure. The CPU time of an untimed part is one row for all."""
    groups = defaultdict(list)
    for pair in pairs:
        for each in part.measures:
            if each in pair.ours and each in pair.theirs:
                is_pooled = each == "cpu_seconds" and not part.is_timed
                groups["all" if is_pooled else pair.case.group, each].append(pair)
    rows = []
    for (group, each), own in sorted(groups.items(), key=lambda item: item[0][0] == "all"):
        values = np.array([(pair.ours[each], pair.theirs[each]) for pair in own]).T
        # A stored time was taken when the machine was more or less busy than now.
        is_stale = group == "all" and any("is_stored" in p.ours | p.theirs for p in own)
        names = [pair.case.name for pair in own]
        rows.append(Row(f"{name}: {group}", names, Difference(each, *values), not is_stale))
    return rows


def describe(row: Row) -> str:
    difference = row.difference
    gains, sides = difference.gains, (difference.ours, difference.theirs)
    if difference.is_count:
        figures, change = map(np.sum, sides), f"won {sum(gains > 0)}, lost {sum(gains < 0)}"
        worst = f"  lost: {', '.join(np.array(row.names)[gains < 0][:3])}"
    else:
        figures, ratios = map(np.median, sides), np.exp(difference.changes)
        change = f"{np.exp(difference.changes.mean()):.2f}x"
        if len(gains) > 1:
            change += " ({:.2f} to {:.2f})".format(*difference.interval)
        worst = f"  worst: {ratios[gains.argmin()]:.2f}x, {row.names[gains.argmin()]}"
    return "{:36} {:18} {:5} {:9.3g} {:9.3g}  {:22} {:7.2g}".format(
        row.title, difference.measure, len(gains), *figures, change, difference.p_value
    ) + (worst if gains.min() < 0 else "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the data files, at any depth")
    parser.add_argument("other", type=Path, help="a Python interpreter, or a folder for PYTHONPATH")
    parser.add_argument("parts", nargs="*", help=f"by default all of {', '.join(PARTS)}")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="each adds as many cases")
    parser.add_argument(
        "--store",
        type=Path,
        default=BENCHMARKS.parent / "build/scorecard",
        help="the folder that keeps each build's accuracy results between calls",
    )
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is named {', '.join(sorted(unknown))}; there are {', '.join(PARTS)}")
    folder, seeds = arguments.folder.resolve(), set(arguments.seeds)
    cases = {
        name: [case for seed in seeds for case in PARTS[name].cases(folder, seed)]
        for name in arguments.parts or PARTS
    }
    arguments.store.mkdir(parents=True, exist_ok=True)

    rows, failures = [], 0
    with closing(Build()) as this, closing(Build(arguments.other)) as other:
        print(f"this:  {this.package}\nother: {other.package}")
        for name, own in cases.items():
            print(f"\n== {name}: {len(own)} cases", flush=True)
            started = time.perf_counter()
            pairs = run_part(PARTS[name], own, [this, other], arguments.store)
            show_cases(PARTS[name], pairs)
            print(f"took {time.perf_counter() - started:.0f} s", flush=True)
            failures += sum("error" in pair.ours | pair.theirs for pair in pairs)
            rows += rows_of(name, PARTS[name], pairs)

    judged = iter(verdicts([row.difference for row in rows if row.is_tested]))
    words = [next(judged) if row.is_tested else "stored" for row in rows]
    print(f"\n{'':64} cases      this     other  {'this over other':22} p alone")
    for word, row in zip(words, rows, strict=True):
        print(f"{word:8} {describe(row)}")
    bad = words.count("WORSE"), words.count("BROKEN"), failures
    print("\n{} worse beyond chance, {} promises broken, {} cases failed".format(*bad))
    return int(any(bad))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except CallError as error:
        sys.exit(f"A build can't be imported: {error}")
