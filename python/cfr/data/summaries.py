"""Telling totals, and the statistics under a table, from its rows of data."""

from collections.abc import Iterator, Sequence

import numpy as np

from cfr.base.typing import Floats
from cfr.data import totals
from cfr.data.grid import Grid
from cfr.data.statistic_names import STATISTICS, Statistic, named_statistics
from cfr.data.words import are_alike, is_word, kind

_MOST_FOOT_ROWS = 10
_LEAST_DATA_ROWS = 2
_RECENT_ROWS = 50
# A match is no chance if a row of data could have been any of so many others.
_ODDS, _ODDS_IF_APART = 10_000, 100
# A design repeats a few levels of each factor.
_MOST_LEVELS = 5


def find_summaries(grid: Grid) -> tuple[list[int], int | None]:
    """The lines that sum up others, and the line of a last row that only looks as if it did."""
    if len(grid.texts) == grid.values.shape[1]:  # A footnote must not hide the total above it.
        grid = grid.without(grid.lines[np.isnan(grid.values).all(axis=1)])
    if len(grid) <= _LEAST_DATA_ROWS:
        return [], None
    found: list[int] = []
    with np.errstate(all="ignore"):
        # A grand total may count the subtotals or not, so it is sought with them and without.
        for search in (_totals, _foot, totals.table_totals):
            if len(grid) > _LEAST_DATA_ROWS and (found or search is not totals.table_totals):
                lines = grid.lines[search(grid)]
                found, grid = found + lines.tolist(), grid.without(lines)
    if found:
        return sorted(found), None
    last = _FootRow(grid, len(grid) - 1, len(grid) - 1)
    is_odd = last.has_odd_label and (last.named or last.follows_gap)
    is_doubtful = is_odd or np.sum in last.named or np.mean in last.named
    return [], int(grid.lines[-1]) if is_doubtful else None


def _totals(grid: Grid) -> totals.Indices:
    rows = {*totals.table_totals(grid), *totals.block_totals(grid)}
    return np.array(sorted(rows), dtype=np.intp)


def _foot(grid: Grid) -> totals.Indices:
    """The last rows, from one that is a summary, if those under it may be summaries too."""
    firsts = np.arange(max(len(grid) - _MOST_FOOT_ROWS, _LEAST_DATA_ROWS), len(grid))
    sums = totals.sums(grid, firsts, np.zeros_like(firsts), firsts)
    for first in firsts.tolist():
        top = _FootRow(grid, first, first)
        is_summary = top.is_summary() or (first in sums and top.is_telling())
        if is_summary and all(row.may_be_summary() for row in top.below()):
            return np.arange(first, len(grid))
    return np.arange(0)


class _FootRow:
    """One of the last rows, beside the rows of data, which end at `end`."""

    def __init__(self, grid: Grid, row: int, end: int) -> None:
        self.grid, self.row, self.end = grid, row, end
        self.columns = np.flatnonzero(~np.isnan(grid.values[row])).tolist()
        start = max(end - _RECENT_ROWS, 0)
        steps = np.diff(grid.lines[start : row + 1])
        self.follows_gap = steps[-1] > steps.min()
        self.named: list[Statistic] = []
        self.has_hole = self.has_own_label = self.has_odd_label = self.is_numbered = False
        for column, cell in grid.texts_on(row).items():
            texts = grid.texts[column]
            recent = [texts.at(above) for above in range(start, end)]
            self.has_hole |= not cell and "" not in recent
            if not is_word(cell) or np.count_nonzero(texts.codes == texts.codes[row]) > 1:
                continue  # A label that repeats is a category.
            labels = ["0" if label is None else label for label in recent]
            if kind(cell) in map(kind, labels):
                self.is_numbered = True
            else:
                self.named += named_statistics(cell)
                self.has_own_label = True
                self.has_odd_label |= are_alike(labels)

    def below(self) -> Iterator[_FootRow]:
        return (_FootRow(self.grid, row, self.end) for row in range(self.row + 1, len(self.grid)))

    def is_summary(self) -> bool:
        # With so many signs, the numbers may be out of date, or a statistic that isn't known here.
        if self.named and (self.follows_gap or self.has_hole):
            return True
        if self.has_odd_label and self.follows_gap and self.has_hole:
            return True
        if any(map(self._is_as_named, self.named)):
            return True
        if self.follows_gap and not self.is_numbered and self.end > _LEAST_DATA_ROWS:
            return self._is_statistic()
        if not ((self.has_own_label or self.has_hole) and self._is_statistic()):
            return False
        # A match that could be chance is none if a row below sums up the same rows.
        return any(row.is_telling() and row._is_statistic() for row in (self, *self.below()))

    def may_be_summary(self) -> bool:
        return bool(self.named) or self.has_odd_label or self._is_statistic()

    def _is_as_named(self, statistic: Statistic) -> bool:
        """Totals and means often share a row with other figures. Max and Min may be people."""
        exact = _share(list(self._matches(statistic)))
        if statistic not in (np.sum, np.mean):
            return exact == 1
        # They may be out of date too. A row of data is often near the mean, so that needs more.
        near = _share([abs(value / statistic(cells) - 1) < 0.25 for value, cells in self._pairs()])
        return exact >= 0.5 or near >= (0.5 if statistic is np.sum or self.has_odd_label else 1)

    def _is_statistic(self) -> bool:
        return any(
            all(self._matches(statistic)) and any(self._matches(statistic))
            for statistic in STATISTICS
        )

    def is_telling(self) -> bool:
        """Whether a match would be no chance, as a replicate's or a design's centre's would be."""
        recent = self.grid.values[: self.end][-_RECENT_ROWS:, self.columns]
        values = self.grid.values[self.row, self.columns]
        distinct = 1 + np.count_nonzero(np.diff(np.sort(recent, axis=0), axis=0), axis=0)
        is_measured = distinct > min(_MOST_LEVELS, 2 * len(recent) / 3)
        spans = np.fmax.reduce([*recent, values]) - np.fmin.reduce([*recent, values])
        choices = np.fmax(spans / totals.last_place(values), 1)[is_measured].prod()
        least = _ODDS_IF_APART if self.has_odd_label or self.has_hole else _ODDS
        return bool(choices >= least and not (recent == values).all(axis=1).any())

    def _matches(self, statistic: Statistic) -> Iterator[bool]:
        """For each number, whether it is the statistic, to the digits written."""
        for value, cells in self._pairs():
            written = np.array([value])
            place = totals.last_place(written) if value else totals.finest_place(cells)
            reach = np.fmax(totals.rounding(written, cells, 1), place / 2)
            if abs(statistic(cells) - value) <= reach[0] + 1e-12 * np.abs(cells).max():
                yield True
            elif len(cells) == self.end:  # Otherwise it may count a cell that can't be read.
                yield False

    def _pairs(self) -> Iterator[tuple[float, Floats]]:
        """Each of the row's numbers, and those above it."""
        for column in self.columns:
            cells = self.grid.values[: self.end, column]
            if len(cells := cells[~np.isnan(cells)]) >= _LEAST_DATA_ROWS:
                yield self.grid.values[self.row, column], cells


def _share(flags: Sequence[bool | np.bool_]) -> float:
    return sum(flags) / max(len(flags), 1)
