"""A grid of cells to a Table, refusing or dropping the rows that don't belong in it."""

from collections.abc import Container, Sequence

import numpy as np

from cfr.base.wording import quoted, shortened
from cfr.data.checks import check_distinct, check_length
from cfr.data.columns import describe_columns
from cfr.data.comments import sort_tagged
from cfr.data.grid import Grid
from cfr.data.ledger import Ledger, Reason
from cfr.data.options import ReadOptions
from cfr.data.origins import find_labels
from cfr.data.summaries import find_summaries
from cfr.data.table import Table
from cfr.data.words import is_word
from cfr.errors import InputError


def tabulate(
    names: Sequence[str] | None,
    grid: Grid,
    options: ReadOptions,
    ledger: Ledger,
    tagged: Sequence[int] = (),
    hidden: Container[int] = (),
) -> Table:
    """`tagged` holds the lines that start with #, and `hidden` the indices of hidden columns."""
    if not options.keep_all_rows:
        struck_out, doubtful = sort_tagged(grid, tagged)
        _refuse(grid, doubtful, "looks like both a comment and a row of data", options, ledger)
        grid = _drop(grid, sorted(struck_out + doubtful), Reason.COMMENT, ledger)

        summaries, odd = find_summaries(grid)
        _refuse(grid, summaries, "looks like a summary of other rows", options, ledger)
        grid = _drop(grid, summaries, Reason.SUMMARY, ledger)
        if odd is not None:
            ledger.remark(
                f"{ledger.place(odd)}: {_label(grid, odd)} stands apart but was kept as data; "
                "if it sums up the rows above, delete it"
            )
    check_length(len(grid), ledger.source, least=1)
    columns = describe_columns(names, grid, hidden)
    check_distinct([column.name for column in columns], ledger.source)
    return Table(
        ledger.source,
        columns,
        grid.values,
        grid.lines,
        has_header=names is not None,
        drop_missing=options.drop_missing,
        notices=ledger.close(len(grid)),
        line_word=ledger.line_word,
        labels=find_labels(grid, [(c.name, c.index) for c in columns if c.index not in hidden]),
    )


def _refuse(grid: Grid, lines: list[int], doubt: str, options: ReadOptions, ledger: Ledger) -> None:
    if lines and not options.drop_missing:
        plural, them = ("s", "them") if len(lines) > 1 else ("", "it")
        raise InputError(
            f"{ledger.source}, {ledger.line_word}{plural} {shortened(lines)}: "
            f"{_label(grid, lines[0])} {doubt}{', and so do the others' if plural else ''}; "
            f"give --drop-missing to drop {them}, or --keep-all-rows to keep {them} as data"
        )


def _drop(grid: Grid, lines: list[int], reason: Reason, ledger: Ledger) -> Grid:
    if lines:
        ledger.enter(reason, lines[0], count=len(lines))
    return grid.without(lines)


def _label(grid: Grid, line: int) -> str:
    cells = grid.texts_on(int(np.searchsorted(grid.lines, line))).values()
    return next(map(quoted, filter(is_word, cells)), "the row")
