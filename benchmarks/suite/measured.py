"""Real measurements, each set with the law that its field accepts. A third of them stay hidden."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from common.measuring import Figures, Measures, in_parallel
from common.protocol import Options, Rows, column, read, search
from common.soundness import AcceptedLaw, judge

# Another seed would show sets that have been hidden, and hide some that guided tuning.
_HIDING_SEED = 51


@dataclass(frozen=True)
class MeasuredSet:
    law: AcceptedLaw
    path: Path
    outliers: tuple[int, ...]
    is_hidden: bool


def measured_sets(folder: Path) -> list[MeasuredSet]:
    index = next(folder.rglob("single/index.csv"), None)
    if index is None:
        raise SystemExit(f"{folder} holds no single/index.csv")
    with index.open(encoding="utf-8") as file:
        entries = sorted(csv.DictReader(file), key=lambda entry: entry["name"])
    hidden = np.random.default_rng(_HIDING_SEED).permutation(len(entries))[: len(entries) // 3]
    sets = []
    for number, entry in enumerate(entries):
        path = index.with_name(f"{entry['name']}.csv")
        names = tuple(read(path).columns[:-1])
        constants = tuple(map(float, entry["constants"].split()))
        law = AcceptedLaw(entry["name"], entry["law"], names, constants, entry["scale"] == "log")
        outliers = tuple(map(int, entry["outliers"].split()))
        sets.append(MeasuredSet(law, path, outliers, number in hidden))
    return sets


def explain(measured: MeasuredSet, options: Options) -> Measures:
    """The search gets all rows, outliers too, and no hint."""
    table = np.array(read(measured.path), float)
    rows = Rows(table[:, :-1], table[:, -1])
    model, seconds = search(rows, {"method": "auto"} | options, measured.law.names)
    kept = np.delete(np.arange(len(table)), measured.outliers)
    found = judge(model, measured.law, rows.take(kept)) | {"cpu_seconds": seconds}
    if measured.is_hidden:
        return found
    return found | {"law": measured.law.formula, "formula": model.formula(precision=4)}


def measured(folder: Path) -> Figures:
    sets = measured_sets(folder)
    runs = in_parallel(explain, [(each, {}) for each in sets])
    verdicts = ("sound", "the_law", "false_wave")
    groups: dict[str, list[Measures]] = {"open": [], "hidden": []}
    for each, run in zip(sets, runs, strict=True):
        groups["hidden" if each.is_hidden else "open"].append(run)
        if not each.is_hidden:
            verdict = ", ".join(name for name in verdicts if run[name]) or "unsound"
            print(f"{each.law.name}: {run['law']}\n    {verdict}: {run['formula']}")
    return {
        group: {"sets": len(own)} | {name: column(own, name).sum() for name in verdicts}
        for group, own in groups.items()
    }


SECTIONS = (measured,)
