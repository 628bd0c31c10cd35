"""Telling the totals and means under a table from its last rows of data.

A summary's numbers are one statistic of the rows above. So are those of a design's centre point,
or of a row that happens to be typical. The fewer signs set a row apart, the less likely such a
coincidence has to be.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from cfr.data.checks import Floats
from cfr.data.rows import is_word

RECENT_ROWS = 50
"""A row's looks are compared with those of so many rows."""

_MOST_SUMMARY_ROWS = 10
_LEAST_DATA_ROWS = 3
# Where every row has a name of its own, each of the last ones costs a pass over the table.
_MOST_NAMED_ROWS = 10_000
_MOST_CHANCE = (1e-4, 1e-2, 1.0, 1.0)  # By the number of signs
_ROUNDING = 1e-12

_STATISTICS: tuple[Callable[[Floats], float], ...] = (
    np.sum,
    np.mean,
    np.median,
    np.min,
    np.max,
    len,
    np.std,
    np.var,
    lambda cells: cells.std(ddof=1),
    lambda cells: cells.var(ddof=1),
    lambda cells: cells.std(ddof=1) / math.sqrt(len(cells)),
)


@dataclass(frozen=True, eq=False)
class Foot:
    """The end of a table."""

    values: Floats
    lines: NDArray[np.int64]
    texts: Mapping[int, list[str]]
    """By line, the cells of the recent rows, but for those that are just plain numbers."""

    def find_summary(self) -> tuple[int | None, int | None]:
        """The row at which a summary starts, or else one at which it may."""
        rows, doubtful = len(self.values), None
        for first in range(max(rows - _MOST_SUMMARY_ROWS, _LEAST_DATA_ROWS), rows):
            block = range(first, rows)
            has_gap = self._has_gap(first)
            is_odd = all(self._has_new_label(row, first, among_alike=True) for row in block)
            signs = has_gap + is_odd + all(self._has_hole(row, first) for row in block)
            if signs == 3:  # The numbers may be stale, or a statistic that isn't known here.
                return first, None
            is_named = rows <= _MOST_NAMED_ROWS and self._has_new_label(first, first)
            chance = self._block_chance(first, is_odd) if signs or is_named else None
            if chance is not None and chance <= _MOST_CHANCE[signs]:
                return first, None
            if doubtful is None and ((has_gap and is_odd) or (signs and chance is not None)):
                doubtful = first
        return None, doubtful

    def label(self, row: int) -> str | None:
        return next(filter(is_word, self._cells(row)), None)

    def _cells(self, row: int) -> list[str]:
        plain = (repr(value).removesuffix(".0") for value in self.values[row].tolist())
        cells = [cell.strip() for cell in self.texts.get(int(self.lines[row]), plain)]
        return cells + [""] * (self.values.shape[1] - len(cells))

    def _recent(self, column: int, first: int) -> list[str]:
        """The column's cells just above that row, with "0" for any number."""
        start = max(len(self.values) - RECENT_ROWS, 0)
        return [
            "".join(self.texts[line][column : column + 1]).strip() if math.isnan(value) else "0"
            for line, value in zip(
                self.lines[start:first].tolist(), self.values[start:first, column], strict=True
            )
        ]

    def _others(self, row: int) -> list[tuple[int, str]]:
        """The row's cells that are no numbers, with their columns."""
        columns = np.flatnonzero(np.isnan(self.values[row])).tolist()
        cells = self._cells(row) if columns else []
        return [(column, cells[column]) for column in columns]

    def _has_gap(self, row: int) -> bool:
        """Whether more lines are blank before this row than before any above it."""
        gap = self.lines[row] - self.lines[row - 1]
        return bool(gap > 1 and gap > np.diff(self.lines[:row]).max())

    def _has_hole(self, row: int, first: int) -> bool:
        return any(not cell and all(self._recent(c, first)) for c, cell in self._others(row))

    def _has_new_label(self, row: int, first: int, among_alike: bool = False) -> bool:
        """Labels are alike if they are of a few kinds, as P1, P2, P3 and Q1 are."""
        for column, cell in self._others(row):
            if is_word(cell):
                above = list(map(_kind, self._recent(column, first)))
                are_alike = 2 * len(set(above)) <= len(above)
                if _kind(cell) not in above and (are_alike or not among_alike):
                    return True
        return False

    def _block_chance(self, first: int, is_odd: bool) -> float | None:
        """After one statistic, rows with odd labels needn't be statistics that are known here."""
        product = 1.0
        for row in range(first, len(self.values)):
            with np.errstate(all="ignore"):
                chance = _chance(self.values[row], self._cells(row), self.values[:first])
            if chance is None and (row == first or not is_odd):
                return None
            product *= 1.0 if chance is None else chance
        return product


def _kind(label: str) -> str:
    return re.sub(r"\d+", "0", label).casefold()


def _chance(row: Floats, texts: list[str], above: Floats) -> float | None:
    """Roughly, that a row of data would fit a statistic as this one does. None if it fits none."""
    columns = np.flatnonzero(~np.isnan(row)).tolist()
    statistics, chance, matched, designed = list(_STATISTICS), 1.0, 0, 0
    for column in columns:
        value, cells = float(row[column]), above[:, column]
        cells = cells[~np.isnan(cells)]
        if len(cells) < _LEAST_DATA_ROWS:
            return None
        step = max(_last_digit(value, texts[column]), _ROUNDING * np.abs(cells).sum())
        reach = step / 2 * (1 + 1e-6)  # A half may be rounded either way.
        fitting = [each for each in statistics if abs(each(cells) - value) <= reach]
        if not fitting and len(cells) < len(above):
            continue  # The statistic may include a cell that can't be read.
        if not fitting:
            return None
        statistics, matched = fitting, matched + 1
        spread = max(3 * cells.std(), abs(value - cells.mean()), step)
        chance *= max(step / spread, np.mean(np.abs(cells - value) <= reach))
        designed += _is_design_level(value, cells)
    if not matched:
        return None
    is_replicate = (above == row)[:, columns].all(axis=1).any()
    return 1.0 if is_replicate or 2 * designed >= matched else float(chance)


def _is_design_level(value: float, cells: Floats) -> bool:
    """Whether it is an end or the middle of a column that repeats a few levels."""
    low, high = cells.min(), cells.max()
    is_level = np.isclose(value, [low, (low + high) / 2, high], rtol=0, atol=1e-9 * (high - low))
    return bool(is_level.any()) and 3 * len(np.unique(cells)) <= 2 * len(cells)


def _last_digit(value: float, text: str) -> float:
    """What a 1 in the last place of the number as written is worth."""
    digits = re.sub(r"[eEdD].*|\D", "", text)
    first_place = Decimal(repr(value)).adjusted() if value else 0
    return 10.0 ** (first_place + 1 - len(digits.lstrip("0") or digits))
