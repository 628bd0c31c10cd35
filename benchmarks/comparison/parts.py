"""The cases that the scorecard runs: a part of every benchmark.

Accuracy is measured after a counted amount of work, so that it doesn't depend on how busy the
machine is. The sizes are chosen so that two builds take under ten minutes on two cores.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from common.measuring import Measures
from common.protocol import find, run_cfr
from common.recovery import read_laws
from suite import (
    black_box,
    cluster,
    continued_fractions,
    formulas,
    grammar_search,
    interfaces,
    laws,
    measured,
    prediction,
    reading,
    scaling,
    teams,
    wide_laws,
)

# Up to a second, which is about half of what the full runs allow.
EFFORT = {"effort": 0.15}
# Enough pairs for a clear change of time to stand out among all the comparisons.
TURNS = 6


class Case(NamedTuple):
    group: str
    """The cases of a group are compared together."""
    name: str
    call: partial[Measures]


Cases = Iterator[Case]


class Part(NamedTuple):
    cases: Callable[[Path, int], Cases]
    """For a data folder and a seed."""
    measures: tuple[str, ...]
    is_timed: bool
    """Its cases run one at a time, and are never stored."""
    shows_formulas: bool


PARTS: dict[str, Part] = {}


def part(*measures: str, is_timed: bool = False, shows_formulas: bool = False) -> Callable:
    def add(cases: Callable[[Path, int], Cases]) -> None:
        PARTS[cases.__name__.strip("_")] = Part(cases, measures, is_timed, shows_formulas)

    return add


def _case(group: str, name: object, function: Callable[..., Measures], *arguments: Any) -> Case:
    return Case(group, str(name), partial(function, *arguments))


def _every(step: int, items: list[Any], turn: int) -> list[Any]:
    """Each turn takes others, so that further seeds cover the whole benchmark."""
    return items[turn % step :: step]


def _seeds(seed: int, count: int) -> range:
    return range(seed * count, (seed + 1) * count)


@part("recovered", "cpu_seconds")
def _laws(folder: Path, seed: int) -> Cases:
    textbook, applied = laws.textbook_laws(folder), laws.applied_laws()
    for kind, noise, chosen in (
        ("textbook", "clean", _every(2, textbook, seed)),
        ("textbook", "noisy", _every(3, textbook, seed)),
        ("applied", "clean", applied),
        ("applied", "noisy", _every(2, applied, seed)),
    ):
        for law in chosen:
            level = laws.LEVELS[noise]
            yield _case(f"{kind}, {noise}", law.name, laws.recover, law, level, seed, EFFORT)


@part("recovered", "cpu_seconds", shows_formulas=True)
def _wide_laws(folder: Path, seed: int) -> Cases:
    every_law = wide_laws.read_wide_laws(folder)
    for number, (name, variant) in enumerate(wide_laws.VARIANTS.items()):
        for law in _every(6, every_law, seed + number):
            yield _case(name, law.name, wide_laws.recover_wide, law, variant, seed, EFFORT)


@part("sound", "the_law", "false_wave", "cpu_seconds", shows_formulas=True)
def _measured(folder: Path, seed: int) -> Cases:
    for each in measured.measured_sets(folder):
        if not each.is_hidden:
            yield _case("open sets", each.law.name, measured.explain, each, EFFORT | {"seed": seed})


@part("test_mse", "size", "blow_up", "cpu_seconds")
def _black_box(folder: Path, seed: int) -> Cases:
    for kind, step in (("friedman", 2), ("real", 1)):
        for name, path in _every(step, list(black_box.tables(folder, kind).items()), seed):
            yield _case(f"auto, {kind}", name, run_cfr, path, seed, EFFORT | {"method": "auto"})


@part("test_mse", "size", "blow_up", "cpu_seconds")
def _fraction(folder: Path, seed: int) -> Cases:
    for name in continued_fractions.SIX_SETS:
        for own in _seeds(seed, 3):
            yield _case(
                "six sets", f"{name} {own}", run_cfr, find(folder, name), own, {"effort": 0.5}
            )
    for name in continued_fractions.paper_errors():
        yield _case("the paper's sets", name, run_cfr, find(folder, name), seed, EFFORT)
    classic = continued_fractions.PAPER_SETTINGS | {"generations": 20}
    for name in continued_fractions.ORIGINAL:
        yield _case("classic", name, run_cfr, find(folder, name), seed, classic)


@part("test_mse", "size", "recovered", "cpu_seconds")
def _single_methods(folder: Path, seed: int) -> Cases:
    tables = [item for kind in black_box.KINDS for item in black_box.tables(folder, kind).items()]
    for method in ("gp", "grammar", "mcts"):
        for name, path in _every(5, tables, seed):
            yield _case(method, name, run_cfr, path, seed, EFFORT | {"method": method})
    options = EFFORT | {"method": "mcts"}
    for law in read_laws(find(folder, "nguyen")):
        yield _case("mcts, Nguyen", law.name, laws.recover, law, 0, seed, options)
    options = EFFORT | grammar_search.OPTIONS
    for law in map(grammar_search.random_law, _seeds(seed, 12)):
        yield _case("grammar, random laws", law.name, laws.recover, law, 0, seed, options)
    for own in _seeds(seed, 4):
        yield _case("gp, teams", own, teams.recover_team, own, {"effort": 1})


@part("solved", "miss_rate")
def _formulas(folder: Path, seed: int) -> Cases:
    for path in formulas.problems(folder):
        yield _case("NIST unaided", path.stem, formulas.unaided_fit, path, seed)
    for law in formulas.COVERAGE_LAWS:
        for with_dy in (False, True):
            name = f"{law} with dy" if with_dy else law
            yield _case("95% intervals", name, formulas.intervals, law, with_dy, 300, seed)


@part("certified", "seconds", is_timed=True)
def _nist(folder: Path, _: int) -> Cases:
    for path in formulas.problems(folder):
        for start in (0, 1):
            yield _case("fits", f"{path.stem} {start + 1}", formulas.certified_fit, path, start)


@part("cpu_seconds", is_timed=True)
def _speed(_: Path, seed: int) -> Cases:
    settings = {method: {"method": method, "effort": 0.1} for method in scaling.METHODS}
    settings["cfr, classic"] = continued_fractions.PAPER_SETTINGS | {"generations": 2}
    settings["mcts, classic"] = {"method": "mcts", "preset": "classic"}
    settings["grammar, exhaustive"] = scaling.EXHAUSTIVE | {"effort": 0.05}
    for name, options in settings.items():
        for own in _seeds(seed, TURNS):
            yield _case(name, own, scaling.on_one_thread, options | {"seed": own})


@part("evaluation_seconds", is_timed=True)
def _trees(_: Path, seed: int) -> Cases:
    """Classic genetic programming only evaluates trees, and the default mostly fits them."""
    settings = {
        "evaluating": {"preset": "classic", "population": 300, "generations": 10},
        "fitting": {"effort": 0.05},
    }
    for name, options in settings.items():
        for rows in (100, 3_000):
            for own in _seeds(seed, TURNS):
                seeded = options | {"method": "gp", "seed": own}
                yield _case(name, f"{rows} rows {own}", scaling.on_one_thread, seeded, rows)


@part("seconds", is_timed=True)
def _prediction(_: Path, seed: int) -> Cases:
    for rows, step in zip(prediction.SIZES, (1, 2), strict=True):
        for text in _every(step, list(prediction.FORMULAS), seed):
            yield _case(f"{rows:,} rows", text, prediction.predict, text, rows, 3)


@part("cpu_seconds", "over_data", is_timed=True)
def _reading(*_: object) -> Cases:
    for digits in reading.DIGITS:
        for turn in range(TURNS // 2):
            name = f"{digits} digits {turn}"
            yield _case("CSV", name, reading.read_file, 500_000, digits, reading.by_cfr)


@part("seconds", "test_mse", "megabytes", is_timed=True)
def _start_up(folder: Path, seed: int) -> Cases:
    for job in interfaces.COMMANDS:
        yield _case("commands", job, interfaces.start_up, job)
    argon = find(folder, "Argon")
    for own in _seeds(seed, TURNS):
        flags = "-T", str(argon), "--seed", str(own)
        yield _case("Argon", own, continued_fractions.whole_process, argon, *flags)


@part("speed_up", "same_front", is_timed=True)
def _threads(_: Path, seed: int) -> Cases:
    for method in scaling.METHODS:
        for own in _seeds(seed, 2):
            options = {"method": method, "effort": 0.25, "seed": own}
            yield _case("two threads", f"{method} {own}", scaling.on_two_threads, options)
    yield _case("two workers", "gp", cluster.on_workers, 2, 0.02, 1)


@part("in_time", "in_memory", "test_mse", "megabytes", is_timed=True)
def _large_table(_: Path, seed: int) -> Cases:
    for method in scaling.METHODS:
        options = {"method": method, "time_limit": 1.5, "seed": seed}
        yield _case("a million rows", method, scaling.large_fit, 1_000_000, 12, options)


@part("same_front", "seconds", "file_megabytes", is_timed=True)
def _checkpoints(_: Path, seed: int) -> Cases:
    for method in scaling.METHODS:
        options = {"method": method, "effort": 0.1, "seed": seed}
        yield _case("short runs", method, scaling.with_checkpoint, options, time.perf_counter)
