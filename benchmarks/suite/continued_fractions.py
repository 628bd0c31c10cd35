"""Continued-fraction regression beside Operon, CFR 2.5.1 and the CFR paper."""

import csv
import json
import tempfile
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

import cfr
from common.measuring import Figures, Measures, run_alone
from common.protocol import (
    blow_ups,
    column,
    find,
    load,
    mean_ratio,
    median,
    over_seeds,
    run_cfr,
    run_operon,
)


class Original(NamedTuple):
    """A run of CFR 2.5.1 (-O2) on split 0, with the paper's settings."""

    cpu_seconds: float
    train_mse: float
    test_mse: float


SIX_SETS = ("Yacht", "Housing", "Heating", "Cooling", "Concrete", "airfoil")
ORIGINAL = {
    "Yacht": Original(132, 3.63, 3.37),
    "Housing": Original(350, 26.9, 23.0),
    "Heating": Original(487, 13.7, 15.1),
    "Concrete": Original(627, 197, 171),
    "airfoil": Original(257, 48.9, 43.7),
}
PAPER_SETTINGS = {"preset": "classic", "generations": 200, "mutation_rate": 0.1, "delta": 0.1}
_OBJECTIVES = "mse nmse abserr mwe mre mwrae mase med.ae ub lb med.err pearson theil emc aic"
_OBJECTIVES_WITH_DY = ("cw", "cwy", "uwae")


def paper_errors() -> dict[str, float]:
    """The median test MSE of each set in the CFR paper, arXiv:2001.00624."""
    with Path(__file__).with_name("cfr_paper.csv").open() as file:
        return {row["dataset"]: float(row["test_mse"]) for row in csv.DictReader(file)}


def fraction_beside_operon(folder: Path) -> Figures:
    paths = [find(folder, name) for name in SIX_SETS]
    ours = over_seeds(run_cfr, paths, range(5), {})
    theirs = over_seeds(run_operon, paths, range(5), 10)
    table = {}
    for name, our, their in zip(SIX_SETS, ours, theirs, strict=True):
        seconds, original = column(our, "cpu_seconds").max(), ORIGINAL.get(name)
        table[name] = {
            "test_mse": median(our, "test_mse"),
            "size": median(our, "size"),
            "seconds": seconds,
            "operon_mse": median(their, "test_mse"),
            "operon_size": median(their, "size"),
            "over_original": original and our[0]["test_mse"] / original.test_mse,
            "speed": original and original.cpu_seconds / seconds,
        }
    return {
        "table": table,
        "operon_shorter": sum(row["operon_size"] < row["size"] for row in table.values()),
        "over_operon": mean_ratio(row["test_mse"] / row["operon_mse"] for row in table.values()),
        "over_original": mean_ratio(table[name]["over_original"] for name in ORIGINAL),
    }


def fraction_paper(folder: Path) -> Figures:
    published = paper_errors()
    paths = [find(folder, name) for name in published]
    default, hurried = (
        over_seeds(run_cfr, paths, range(1000, 1020), options)
        for options in ({}, {"time_limit": 0.3})
    )

    def ahead(by_set: list[list[Measures]]) -> int:
        pairs = zip(by_set, published.values(), strict=True)
        return sum(median(runs, "test_mse") < error for runs, error in pairs)

    return {
        "sets": len(paths),
        "ahead": ahead(default),
        "ahead_hurried": ahead(hurried),
        "blow_ups": blow_ups(list(chain(*default))),
    }


def fraction_classic(folder: Path) -> Figures:
    by_set = over_seeds(
        run_cfr, [find(folder, name) for name in ORIGINAL], range(5), PAPER_SETTINGS
    )
    pairs = list(zip(ORIGINAL.values(), by_set, strict=True))
    speeds = [theirs.cpu_seconds / column(runs, "cpu_seconds").max() for theirs, runs in pairs]
    return {
        "sets": len(pairs),
        "least_speed": min(speeds),
        "most_speed": max(speeds),
        "lower_error": sum(median(runs, "train_mse") < theirs.train_mse for theirs, runs in pairs),
    }


def whole_process(path: Path, *flags: str) -> Measures:
    """The fraction's command, from starting Python to the last result file."""
    with tempfile.TemporaryDirectory() as scratch:
        words = ["-t", str(path), *flags, "--json", "--threads", "1", "--out-dir", scratch]
        output, seconds, megabytes = run_alone("-m", "cfr", *words)
    test = json.loads(output)["test"]
    return {"seconds": seconds, "megabytes": megabytes, "test_mse": test["mse"], "r2": test["r2"]}


def fraction_command(folder: Path) -> Figures:
    argon = find(folder, "Argon")
    return {
        "argon": whole_process(argon, "-T", str(argon)),
        "redshift": whole_process(find(folder, "Redshift")),
        "pol": whole_process(find(folder, "201_pol")),
    }


def fraction_flags(folder: Path) -> Figures:
    X, y = load(find(folder, "Concrete"))
    variants = [{"objective": name} for name in (*_OBJECTIVES.split(), *_OBJECTIVES_WITH_DY)]
    variants += [{"normalisation": kind} for kind in ("none", "min-max", "decimal")]
    variants += [{"init": kind} for kind in ("random", "avg", "linreg")]
    variants += [{"type": 1}, {"integer_only": True}, {"integer_terms": 1}, {"origin": True}]
    variants += [{"nelder_mead": "4:250:10"}, {"delta": 0.1}, {"regression_chance": 1}]
    variants += [{"local_search_rows": 30}, {"window": 50}, {"depth": 30}]
    seconds = []
    for options in [{}, *variants]:
        dy = np.sqrt(y) if options.get("objective") in _OBJECTIVES_WITH_DY else None
        seconds.append(cfr.Engine(threads=1, **options).fit(X, y, dy=dy).seconds)
    return {"variants": len(variants), "slowest": max(seconds) / seconds[0]}


SECTIONS = (
    fraction_beside_operon,
    fraction_paper,
    fraction_classic,
    fraction_command,
    fraction_flags,
)
