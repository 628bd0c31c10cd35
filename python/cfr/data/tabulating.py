"""Data rows to a Table, refusing or dropping those that don't belong in it."""

from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import mode

import numpy as np

from cfr.data._cells import Grid
from cfr.data.checks import check_distinct, check_length
from cfr.data.columns import describe_columns
from cfr.data.header import Layout
from cfr.data.rows import Row, filled_width
from cfr.data.table import Table
from cfr.data.wording import counted, quoted
from cfr.errors import InputError

_SUMMARY_LABELS = frozenset(
    [
        "total",
        "totals",
        "grand total",
        "sum",
        "mean",
        "average",
        "median",
        "min",
        "max",
        "std",
        "stdev",
    ]
)


def new_grid(layout: Layout, decimal: str | None) -> Grid:
    """A grid for this layout. Rows needn't have the empty cells at the end of the header."""
    widths = [filled_width(cells) for _, cells in layout.body]
    if layout.names is None:
        least, most = mode(widths), mode(len(cells) for _, cells in layout.body)
    else:
        least, most = filled_width(layout.names), len(layout.names)
    return Grid(max(least, min(max(widths), most)), least, decimal, _SUMMARY_LABELS)


def tabulate(
    layout: Layout,
    rest: Iterator[Row],
    comments: Sequence[Row],
    grid: Grid,
    drop_missing: bool,
    source: str,
) -> Table:
    """Read the layout's rows and then the `rest`, which adds to `comments` as it is read."""
    ragged = _fill(grid, chain(layout.body, rest), drop_missing, source)
    rows = _rows_above_summary(grid, drop_missing, source)
    check_length(rows, source, least=1)
    dropped = {
        "ragged row": ragged,
        "summary row": list(grid.lines[rows:]),
        "comment line": [line for line, _ in comments if line > layout.body[0][0]],
    }
    notices = [
        f"{source}: dropped {counted(len(lines), kind)}, the first on line {lines[0]}"
        for kind, lines in dropped.items()
        if lines
    ]
    values = np.frombuffer(grid.values, np.float64).reshape(-1, grid.width)[:rows]
    columns = describe_columns(layout.names, values, grid)
    check_distinct([column.name for column in columns], source)
    return Table(
        source,
        columns,
        values,
        lines=np.frombuffer(grid.lines, np.int64)[:rows],
        has_header=layout.names is not None,
        drop_missing=drop_missing,
        notices=(*layout.notices, *notices),
    )


def _fill(grid: Grid, rows: Iterator[Row], drop_missing: bool, source: str) -> list[int]:
    """Returns the lines of the ragged rows that were dropped."""
    dropped = []
    while ragged := grid.fill(rows):
        line, cells = ragged
        if not drop_missing:
            count = len(cells) if len(cells) < grid.width else filled_width(cells)
            raise InputError(
                f"{source}, line {line}: {counted(count, 'cell')} where the table has "
                f"{counted(grid.width, 'column')}; "
                "correct the line, or give --drop-missing to drop it"
            )
        dropped.append(line)
    return dropped


def _rows_above_summary(grid: Grid, drop_missing: bool, source: str) -> int:
    """A total under a column of labels would pass for data, since that column is left out."""
    rows = len(grid.lines)
    first = rows - len(grid.sightings)
    if first == 0 or min(grid.sightings, default=-1) != first:
        return rows
    if not drop_missing:
        raise InputError(
            f"{source}, line {grid.lines[first]}: {quoted(grid.sightings[first])} looks like a "
            "summary of the rows above; give --drop-missing to drop it, or relabel it if it is data"
        )
    return first
