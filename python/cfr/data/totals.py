"""Finding the rows that are the sum of a table, or of a block of it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cfr.base.typing import Floats
from cfr.data.grid import LABELS_SEEN, NUMBER, Grid, Texts
from cfr.data.statistic_names import named_statistics

Indices = NDArray[np.intp]

LEAST_ADDENDS = 4
_ROUNDING = 1e-12
_MOST_DIGITS = 15
_CELLS_SEEN = 100
_FEW_BLOCKS = 10


def table_totals(grid: Grid) -> Indices:
    """The first or the last row, if it is the sum of all the others."""
    last = len(grid) - 1
    return sums(grid, np.array([0, last]), np.array([1, 0]), np.array([last + 1, last]))


def block_totals(grid: Grid) -> Indices:
    """The rows at either end of a block, or next to it, that are its sum."""
    found: set[int] = set()
    for is_new in _block_starts(grid):
        edges = np.concatenate([[0], np.flatnonzero(is_new) + 1, [len(grid)]])
        is_long = np.diff(edges) >= LEAST_ADDENDS
        starts, ends = edges[:-1][is_long], edges[1:][is_long]
        if len(edges) == 2 or not len(starts):
            continue
        # A grand total may stand at either end of the table, and be no part of the block there.
        first = np.append(starts, [starts[0] + 1, starts[-1]])
        end = np.append(ends, [ends[0], ends[-1] - 1])
        tried = [(end, first, end), (end - 1, first, end - 1)]
        tried += [(first - 1, first, end), (first, first + 1, end)]
        rows = np.unique(sums(grid, *np.concatenate(tried, axis=1)))
        if _FEW_BLOCKS * len(rows) < len(starts):
            # Among so many blocks, a few rows of short numbers are sums by chance.
            is_exact = telling_digits(grid.values[rows]).sum(axis=1) >= np.log10(len(starts)) + 2
            is_named = [
                any(map(_names_a_sum, grid.texts_on(row).values())) for row in rows.tolist()
            ]
            rows = rows[is_exact | np.array(is_named, dtype=bool)]
        found.update(rows.tolist())
    return np.array(sorted(found), dtype=np.intp)


def sums(grid: Grid, rows: Indices, starts: Indices, ends: Indices) -> Indices:
    """Those of the rows whose numbers, not all 0, are the sums from their start up to their end."""
    fits = (rows >= 0) & (rows < len(grid)) & (ends - starts >= LEAST_ADDENDS)
    for column in grid.values.T:
        rows, starts, ends = rows[fits], starts[fits], ends[fits]
        if not len(rows):
            return rows
        cells = np.append(column, 0)
        cells[np.isnan(cells)] = 0
        bounds = np.column_stack([starts, ends]).ravel()
        total, size = (np.add.reduceat(each, bounds)[::2] for each in (cells, np.abs(cells)))
        written = column[rows]
        miss = np.where(np.isfinite(total), np.abs(written - total), np.inf) - _ROUNDING * size
        # No rounding explains a larger miss, and counting digits is slow.
        near = np.flatnonzero(miss <= 0.6 * np.fmax(np.abs(written), written == 0))
        fits = np.isnan(written)
        if len(near):
            fits[near] = miss[near] <= rounding(written[near], column, (ends - starts)[near])
    rows = rows[fits]
    found: Indices = rows[np.nan_to_num(grid.values[rows]).any(axis=1)]
    return found


def rounding(written: Floats, column: Floats, addends: Indices | int) -> Floats:
    """How far these numbers may be from what was computed from the column's cells."""
    finest = finest_place(column)
    # A 1 that ends 0.25, 0.5, 0.75 has lost its zeros, and is no rounded 1.5.
    place = np.where(
        telling_digits(written) > 0, last_place(written), np.fmin(finest, abs(written))
    )
    # A spreadsheet computes with more decimals than it writes.
    unseen = np.minimum(finest * np.sqrt(addends), 0.01 * np.abs(written)) if finest < 1 else 0
    reach: Floats = place / 2 * (1 + 1e-6) + unseen
    return reach


def finest_place(column: Floats) -> float:
    return float(np.nanmin(last_place(column[:_CELLS_SEEN]), initial=1))


def last_place(values: Floats) -> Floats:
    """What a 1 in the last digit of each number is worth. It is NaN for 0."""
    first, digits = _digits(values)
    place = first / 10.0 ** (digits - 1)
    # The zeros of 1200 count, but 543000 may have been written as 5.43e5.
    return np.where(digits < 3, np.minimum(place, 1), place)


def telling_digits(values: Floats) -> NDArray[np.int_]:
    """How many significant digits follow the first. Each makes a match ten times less likely."""
    return np.where(np.nan_to_num(values) == 0, 0, _digits(values)[1] - 1)


def _digits(values: Floats) -> tuple[Floats, NDArray[np.int_]]:
    """The worth of a 1 in each number's first digit, and how many digits it has."""
    first = np.where(values == 0, np.nan, 10.0 ** np.floor(np.log10(np.abs(values))))
    digits = np.full(values.shape, _MOST_DIGITS)
    for count in range(_MOST_DIGITS - 1, 0, -1):
        scaled = values / first * 10.0 ** (count - 1)
        digits[np.abs(scaled - np.round(scaled)) <= 1e-15 * np.abs(scaled)] = count
    return first, digits


def _block_starts(grid: Grid) -> Iterator[NDArray[np.bool_]]:
    """For each way of parting the table, whether each row but the first starts a block."""
    steps = np.diff(grid.lines)
    gaps = steps > steps.min()  # Double spacing parts nothing.
    yield gaps
    for texts in grid.texts.values():
        if any(texts.labels) and (changes := np.diff(_groups(texts)) != 0).any():
            yield changes
            if gaps.any():
                yield changes | gaps


def _groups(texts: Texts) -> NDArray[np.int32]:
    """Each row's code, or NUMBER for a label that is only the row's own name."""
    codes = texts.codes
    if "" in texts.labels:  # A pivot table names each group just once.
        is_filled = codes != texts.labels.index("")
        codes = codes[np.maximum.accumulate(np.where(is_filled, np.arange(len(codes)), 0))]
    is_group = Texts(texts.labels, codes).counts() > 1
    for code in np.flatnonzero(~is_group)[:LABELS_SEEN].tolist():
        is_group[code] = _names_a_sum(texts.labels[code])
    return np.where(is_group[codes] & (codes != NUMBER), codes, NUMBER)


def _names_a_sum(label: str) -> bool:
    return np.sum in named_statistics(label)
