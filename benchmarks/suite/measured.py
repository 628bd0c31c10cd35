"""Real measurements, each set with the law that its field accepts. A third of them stay hidden."""

import csv
from dataclasses import dataclass
from pathlib import Path
from time import process_time

import numpy as np

import cfr
from common.measuring import Figures, Measures, in_parallel, timed
from common.protocol import Options, Rows, column, read, standard_curves
from common.recovery import rms
from common.soundness import AcceptedLaw, judge

# Another seed would show sets that have been hidden, and hide some that guided tuning.
_HIDING_SEED = 51
_SEEDS = (None, 1, 2, 3, 4)
_SAME_FIT = 0.02  # Of the residuals' size


@dataclass(frozen=True)
class MeasuredSet:
    law: AcceptedLaw
    path: Path
    outliers: tuple[int, ...]
    is_hidden: bool

    def read(self) -> tuple[Rows, tuple[int, ...]]:
        table = np.array(read(self.path), float)
        return Rows(table[:, :-1], table[:, -1]), self.outliers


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


def explain(measured: MeasuredSet, options: Options, with_curves: bool = True) -> Measures:
    """The search gets all rows, outliers too, and no hint."""
    rows, outliers = measured.read()
    engine = cfr.Engine("auto", threads=1, **options)
    with standard_curves(with_curves):
        result, seconds = timed(lambda: engine.fit(*rows, names=measured.law.names), process_time)
    model, kept = result.model, rows.take(np.delete(np.arange(len(rows.y)), outliers))
    found = judge(model, measured.law, kept) | {"cpu_seconds": seconds}
    # The release has no rivals.
    rivals = (judge(each.model, measured.law, kept) for each in getattr(result, "rivals", ()))
    found["among_rivals"] = found["the_law"] or any(each["the_law"] for each in rivals)
    found["residuals"] = (kept.y - model.predict(kept.X)).tolist()
    if measured.is_hidden:
        return found
    return found | {"law": measured.law.formula, "formula": model.formula(precision=4)}


def have_one_form(runs: list[Measures]) -> bool:
    """However a form is written, its fit is the same. Other forms differ by far more."""
    first, *others = column(runs, "residuals")
    return all(rms(other - first) <= _SAME_FIT * rms(first) for other in others)


def measured(folder: Path) -> Figures:
    """The verdicts are those of the default seed."""
    sets = measured_sets(folder)
    by_seed = [in_parallel(explain, [(each, {"seed": k}) for each in sets]) for k in _SEEDS]
    verdicts = ("sound", "the_law", "among_rivals", "false_wave")
    groups: dict[str, list[Measures]] = {"open": [], "hidden": []}
    for each, *runs in zip(sets, *by_seed, strict=True):
        run = runs[0] | {"stable": have_one_form(runs)}
        groups["hidden" if each.is_hidden else "open"].append(run)
        if not each.is_hidden:
            verdict = ", ".join(name for name in (*verdicts, "stable") if run[name]) or "unsound"
            print(f"{each.law.name}: {run['law']}\n    {verdict}: {run['formula']}")
    print({name: [column(runs, name).sum() for runs in by_seed] for name in verdicts})
    bare = in_parallel(explain, [(each, {}, False) for each in sets])
    return {
        group: {"sets": len(own)}
        | {name: column(own, name).sum() for name in (*verdicts, "stable")}
        for group, own in groups.items()
    } | {"without_curves": {name: column(bare, name).sum() for name in verdicts}}


SECTIONS = (measured,)
