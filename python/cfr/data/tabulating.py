"""Data rows to a Table, refusing or dropping those that don't belong in it."""

from collections.abc import Iterator, Sequence
from itertools import chain, filterfalse, islice
from statistics import mode

import numpy as np

from cfr.data._cells import Grid
from cfr.data.checks import check_distinct, check_length
from cfr.data.columns import describe_columns
from cfr.data.header import Layout
from cfr.data.rows import Row, filled_width
from cfr.data.summaries import RECENT_ROWS, Foot
from cfr.data.table import Table
from cfr.data.wording import counted, quoted
from cfr.errors import InputError

_BATCH_ROWS = 400
# Under these labels, last rows are a summary whatever their numbers.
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
    texts: dict[int, list[str]] = {}
    batches = _batches(chain(layout.body, rest), grid, texts)
    ragged = _fill(grid, chain.from_iterable(batches), drop_missing, source)
    values = np.frombuffer(grid.values, np.float64).reshape(-1, grid.width)
    foot = Foot(values, np.frombuffer(grid.lines, np.int64), texts)
    rows, doubts = _rows_above_summary(foot, grid.sightings, drop_missing, source)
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
    columns = describe_columns(layout.names, values[:rows], grid)
    check_distinct([column.name for column in columns], source)
    return Table(
        source,
        columns,
        values[:rows],
        lines=foot.lines[:rows],
        has_header=layout.names is not None,
        drop_missing=drop_missing,
        notices=(*layout.notices, *notices, *doubts),
    )


def _batches(
    rows: Iterator[Row], grid: Grid, texts: dict[int, list[str]]
) -> Iterator[Iterator[Row]]:
    """Passes the rows on, and keeps in `texts` the cells of the last ones that the grid took.

    In batches, since even one step of Python for each row would slow the reading.
    """
    while True:
        batch: list[Row] = []
        yield filterfalse(batch.append, islice(rows, _BATCH_ROWS))
        if not batch:
            return
        known = texts | dict(batch)
        texts.clear()
        texts.update({line: known[line] for line in grid.lines[-RECENT_ROWS:] if line in known})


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


def _rows_above_summary(
    foot: Foot, sightings: dict[int, str], drop_missing: bool, source: str
) -> tuple[int, list[str]]:
    """A total under a column of labels would pass for data, since that column is left out.

    Returns a notice too, if a row is kept that may be one.
    """
    rows = len(foot.lines)
    first, doubtful = foot.find_summary()
    labelled = rows - len(sightings)
    if labelled and min(sightings, default=-1) == labelled:
        first = min(labelled, first or rows)

    def named(row: int) -> str:
        label = sightings.get(row) or foot.label(row)
        return f"{source}, line {foot.lines[row]}: {quoted(label) if label else 'the row'}"

    if first is None:
        remedy = "was kept as data; if it sums up the rows above, delete it or start it with #"
        return rows, [] if doubtful is None else [f"{named(doubtful)} stands apart but {remedy}"]
    if not drop_missing:
        raise InputError(
            f"{named(first)} looks like a summary of the rows above; "
            "give --drop-missing to drop it, or move it to the top if it is data"
        )
    return first, []
