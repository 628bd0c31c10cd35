"""Kinds of law that people bring: in any units, with one input, and as sums of peaks or waves."""

import zlib
from pathlib import Path

import numpy as np

import cfr
from common.measuring import Figures, Measures, in_parallel
from common.protocol import SEED, Rows, column, search, standard_curves
from common.recovery import Law, rms
from suite.laws import applied_laws, recover

SUMS = 30
_LEVEL = 0.01
_SUM_NOISE = 0.05
_EFFORT = 0.5
_SAME_CURVE = 0.1  # Of the noise. Two forms that both fit differ by a few times as much.


def in_other_units(law: Law, seed: int) -> Measures:
    """The same rows twice, the second time with each column times a factor from 1e-9 to 1e9."""
    rng = np.random.default_rng([seed, zlib.crc32(law.name.encode())])
    X, y = law.draw(rng)
    noise = _LEVEL * rms(y)
    y = y + noise * rng.normal(size=len(y))
    *factors, unit = 10 ** rng.uniform(-9, 9, X.shape[1] + 1)
    options = {"method": "auto", "seed": seed, "effort": _EFFORT}
    plain, _ = search(Rows(X, y), options)
    scaled, _ = search(Rows(X * factors, y * unit), options)
    gap = rms(scaled.predict(X * factors) / unit - plain.predict(X)) / noise
    return {"same_curve": gap < _SAME_CURVE, "same_fit": gap < _SAME_CURVE / 100}


def any_units(_: Path) -> Figures:
    runs = in_parallel(in_other_units, [(law, SEED) for law in applied_laws()])
    return {"laws": len(runs)} | {name: column(runs, name).sum() for name in runs[0]}


def _peaks(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, int]:
    """Each is at least two widths from the next, so that the rows can tell them apart."""
    count, x = int(rng.integers(1, 5)), rng.uniform(0, 100, 500)
    while True:
        centres, widths = np.sort(rng.uniform(10, 90, count)), rng.uniform(1.5, 6, count)
        if (np.diff(centres) > widths[1:] + widths[:-1]).all():
            break
    bells = np.exp(-(((x[:, None] - centres) / widths) ** 2) / 2)
    return x, bells @ rng.uniform(0.3, 1, count), count


def _waves(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, int]:
    count, x = int(rng.integers(1, 4)), rng.uniform(0, 1, 2_500)
    turns = np.exp(rng.uniform(np.log(5), np.log(500), count))
    waves = np.sin(2 * np.pi * (turns * x[:, None] + rng.uniform(0, 1, count)))
    trend = np.polyval(rng.normal(size=int(rng.integers(2, 4))), 2 * x - 1)
    return x, waves @ rng.uniform(0.3, 1, count) + trend, count


def recover_sum(kind: str, seed: int) -> bool:
    """With as many terms, and as close to the true curve as the noise lets that form be."""
    rng = np.random.default_rng([seed, len(kind)])
    x, curve, count = _KINDS[kind](rng)
    noise = _SUM_NOISE * curve.std()
    y = curve + noise * rng.normal(size=len(x))
    model = cfr.Engine("auto", threads=1, seed=seed).fit(x, y).model
    terms = sum(map(model.formula().count, _FUNCTIONS[kind]))
    squares = np.sum(np.square((model.predict(x) - curve) / noise))
    return bool(terms == count and squares < 3 * (3 * count + 3))


_KINDS = {"peaks": _peaks, "waves": _waves}
_FUNCTIONS = {"peaks": ("exp(",), "waves": ("sin(", "cos(")}


def random_sums(_: Path) -> Figures:
    seeds = range(SEED, SEED + SUMS)
    found = {kind: sum(in_parallel(recover_sum, [(kind, k) for k in seeds])) for kind in _KINDS}
    return {"runs": SUMS} | found


def _recover_one_input(law: Law, with_curves: bool) -> bool:
    with standard_curves(with_curves):
        return bool(recover(law, _LEVEL, SEED, {"time_limit": 2})["recovered"])


def laws_of_one_input(_: Path) -> Figures:
    """The standard curves have no say in any other law."""
    laws = [law for law in applied_laws() if len(law.names) == 1]
    return {"laws": len(laws)} | {
        name: sum(in_parallel(_recover_one_input, [(law, with_curves) for law in laws]))
        for name, with_curves in (("with_curves", True), ("without_curves", False))
    }


SECTIONS = (any_units, random_sums, laws_of_one_input)
