"""Writes cpp/expression/coefficients.hpp, the numbers of the vectorised functions.

With --check it writes nothing, and fails if the header is not what it would write.
"""

import argparse
import textwrap
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from mpmath import mp, mpf

HEADER = Path(__file__).resolve().parents[1] / "cpp/expression/coefficients.hpp"
DOUBLE, SINGLE = 53, 24  # The bits of a significand
MARGIN = 1.001  # The rounding of a reduction can leave an argument just beyond its range.
GRID_POINTS = 500
EXCHANGES = 5  # Remez's method converges quadratically.


class Series(NamedTuple):
    """function(x) = head(x) + x^power·P(x^step) for |x| up to `reach`. P is to be found."""

    function: Callable[[mpf], mpf]
    head: Callable[[mpf], mpf]
    power: int
    step: int
    reach: mpf


def minimax(series: Series, count: int) -> list[mpf]:
    """P's coefficients from the highest power's, with the least relative error in the function."""
    # The points crowd towards the ends as the extremes do, and leave out x = 0.
    angles = [mp.pi * (i + 0.5) / GRID_POINTS for i in range(GRID_POINTS)]
    xs = [MARGIN * series.reach * mp.cos(angle / series.step) for angle in angles]
    powers = [[x ** (series.step * k) for k in reversed(range(count))] for x in xs]
    wanted = [(series.function(x) - series.head(x)) / x**series.power for x in xs]
    weights = [abs(x**series.power / series.function(x)) for x in xs]

    extremes = [GRID_POINTS * i // (count + 1) for i in range(count + 1)]
    for _ in range(EXCHANGES):
        system = [[*powers[i], (-1) ** turn / weights[i]] for turn, i in enumerate(extremes)]
        *coefficients, level = mp.lu_solve(system, [wanted[i] for i in extremes])
        errors = [
            weight * (mp.fdot(row, coefficients) - value)
            for row, value, weight in zip(powers, wanted, weights, strict=True)
        ]
        runs = groupby(enumerate(errors), lambda point: point[1] > 0)
        extremes = [max(run, key=lambda point: abs(point[1]))[0] for _, run in runs]
    if max(map(abs, errors)) > 1.001 * abs(level):
        raise ArithmeticError("the errors don't alternate at one size, so the fit is not minimax")
    return coefficients


def parts(value: mpf, *widths: int) -> list[mpf]:
    """Numbers of so many bits that add up to it. A short one times a small integer is exact."""
    found = []
    for bits in widths:
        found.append(mp.fsub(value, sum(found), prec=bits))
    return found


@mp.workdps(60)
def tables() -> dict[str, dict[str, list[mpf]]]:
    exp = Series(mp.exp, lambda x: 1 + x, 2, 1, mp.ln2 / 2)
    log = Series(lambda x: 2 * mp.atanh(x), lambda x: 2 * x, 3, 2, 3 - mp.sqrt(8))
    sin = Series(mp.sin, lambda x: x, 3, 2, mp.pi / 4)
    return {
        "doubles": {
            "kLn2": parts(mp.ln2, 40, DOUBLE),
            "kHalfPi": parts(mp.pi / 2, DOUBLE, DOUBLE, DOUBLE),
            "kExp": minimax(exp, 11),
            "kLog": minimax(log, 7),
            "kFinerLog": minimax(log, 8),
            "kSin": minimax(sin, 7),
            "kCos": minimax(Series(mp.cos, lambda x: 1, 2, 2, mp.pi / 4), 7),
            "kAtan": minimax(Series(mp.atan, lambda x: x, 3, 2, mp.tan(mp.pi / 8)), 11),
            "kAsin": minimax(Series(mp.asin, lambda x: x, 3, 2, mpf(0.5)), 13),
        },
        "single": {
            "kLn2": parts(mp.ln2, 9, SINGLE),
            "kPiFused": parts(mp.pi, SINGLE, SINGLE),
            "kPiUnfused": parts(mp.pi, 8, 11, SINGLE),
            "kTwiceExp": [2 * coefficient for coefficient in minimax(exp, 5)],
            "kLog": minimax(log, 3),
            "kSin": minimax(sin._replace(reach=mp.pi / 2), 4),
        },
    }


def header() -> str:
    lines = [
        "#pragma once\n",
        "// tools/make_coefficients.py writes this file. Its lists are the parts that add up to a",
        "// constant, and the coefficients of minimax polynomials from the highest power's.\n",
        "#include <array>\n",
        "// clang-format off",
    ]
    for space, table in tables().items():
        lines.append(f"namespace cfr::{space} {{")
        for name, values in table.items():
            numbers = [
                f"{np.float32(float(value))!s}F" if space == "single" else repr(float(value))
                for value in values
            ]
            definition = f"inline constexpr std::array {name}{{{', '.join(numbers)}}};"
            lines += textwrap.wrap(definition, 100, subsequent_indent="    ")
        lines.append(f"}}  // namespace cfr::{space}")
    return "\n".join([*lines, "// clang-format on\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    if not parser.parse_args().check:
        HEADER.write_text(header(), "utf-8")
    elif HEADER.read_text("utf-8") != header():
        raise SystemExit(f"{HEADER} is not what this program makes: run it without --check")


if __name__ == "__main__":
    main()
