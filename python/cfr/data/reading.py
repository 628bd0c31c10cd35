"""A file to a Table, in one pass. Its form is judged from its first lines."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from statistics import mode
from typing import IO, TypeVar

import numpy as np

from cfr.data._cells import Grid
from cfr.data.checks import check_distinct, check_length, check_width
from cfr.data.columns import describe_columns
from cfr.data.dialect import find_decimal, find_delimiter
from cfr.data.header import Layout, find_layout
from cfr.data.rows import SPACES, Row, filled_width, is_comment, split_lines
from cfr.data.source import is_workbook, open_bytes, open_text, sheet_rows
from cfr.data.table import Table
from cfr.data.wording import counted, quoted
from cfr.errors import InputError

_Item = TypeVar("_Item")

_SAMPLE_ROWS = 300
_SAMPLE_CHARACTERS = 100_000
_LEAST_SAMPLE_ROWS = 10
_DELIMITER_WORDS = {"tab": "\t", "\\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n?', re.IGNORECASE)


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about a file. None leaves it to be seen from the file."""

    encoding: str | None = None
    sheet: str | int | None = None
    """A name, or a number counted from 1."""
    delimiter: str | None = None
    """One character, or "tab", "space", "comma" or "semicolon"."""
    decimal: str | None = None
    header: bool | None = None
    drop_missing: bool = False

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal must be . or , and not {quoted(str(self.decimal))}")
        mark = self.delimiter
        if not (mark is None or mark in _DELIMITER_WORDS or re.fullmatch(r'[^\w".\r\n]', mark)):
            raise InputError(
                f"--delimiter can't be {quoted(mark)}; give a mark such as ; or |, or tab or space"
            )


def read_table(path: str | os.PathLike[str], options: ReadOptions | None = None) -> Table:
    """Read a text file or a workbook, gzipped or not. The path "-" is standard input."""
    path, options = os.fspath(path), options or ReadOptions()
    source = "standard input" if path == "-" else path
    comments: list[Row] = []
    with open_bytes(path, source) as stream:
        if is_workbook(stream):
            rows = _without_comments(sheet_rows(stream, options.sheet, source), comments)
            return _tabulate(rows, comments, None, options, source)
        if options.sheet is not None:
            raise InputError(f"{source} is not a workbook; leave out --sheet")
        with open_text(stream, options.encoding, source) as text:
            lines, delimiter = _lines_and_delimiter(text, options.delimiter)
            rows = split_lines(lines, delimiter, source, comments)
            return _tabulate(rows, comments, delimiter, options, source)


def _without_comments(rows: Iterator[Row], comments: list[Row]) -> Iterator[Row]:
    for line, cells in rows:
        if cells and is_comment(cells[0]):
            comments.append((line, [cells[0].lstrip("# "), *cells[1:]]))
        else:
            yield line, cells


def _lines_and_delimiter(
    text: IO[str], delimiter: str | None
) -> tuple[Iterable[tuple[int, str]], str]:
    first = text.readline().lstrip("\ufeff")
    if hint := _EXCEL_HINT.fullmatch(first):
        first, delimiter = "", delimiter or hint[1]
    lines = enumerate(chain([first], text), start=1)
    if delimiter:
        return lines, _DELIMITER_WORDS.get(delimiter, delimiter)
    sample = _sample(
        lines, lambda line: 0 if is_comment(line[1]) else len(line[1].strip(",; \t\n"))
    )
    return chain(sample, lines), find_delimiter(sample)


def _sample(items: Iterator[_Item], size: Callable[[_Item], int]) -> list[_Item]:
    """The first items: fewer of them if they are long, and not counting those of size 0."""
    sample, rows, characters = [], 0, 0
    for item in items:
        sample.append(item)
        rows += size(item) > 0
        characters += size(item)
        if rows >= (_SAMPLE_ROWS if characters < _SAMPLE_CHARACTERS else _LEAST_SAMPLE_ROWS):
            break
    return sample


def _tabulate(
    rows: Iterator[Row],
    comments: list[Row],
    delimiter: str | None,
    options: ReadOptions,
    source: str,
) -> Table:
    filled = (row for row in rows if filled_width(row[1]))
    sample = _sample(filled, lambda row: sum(map(len, row[1])))
    check_width(max((filled_width(cells) for _, cells in sample), default=0), source)
    layout = find_layout(sample, comments, options.header, delimiter == SPACES, source)
    check_length(len(layout.body), source, least=1)
    width, least_width = _widths(layout)
    decimal = options.decimal or find_decimal(layout.body, delimiter, source)

    grid = Grid(width, least_width, decimal)
    body = chain(layout.body, rows)
    ragged_lines = []
    while ragged := grid.fill(body):
        line, cells = ragged
        if not options.drop_missing:
            count = len(cells) if len(cells) < least_width else filled_width(cells)
            raise InputError(
                f"{source}, line {line}: {counted(count, 'cell')} where the table has "
                f"{counted(width, 'column')}; correct the line, or give --drop-missing to drop it"
            )
        ragged_lines.append(line)
    check_length(len(grid.lines), source, least=1)

    notices = layout.notices
    commented_lines = [line for line, _ in comments if line > layout.body[0][0]]
    for kind, lines in (("ragged row", ragged_lines), ("comment line", commented_lines)):
        if lines:
            notices.append(
                f"{source}: dropped {counted(len(lines), kind)}, the first on line {lines[0]}"
            )
    values = np.frombuffer(grid.values, np.float64).reshape(-1, width)
    columns = describe_columns(layout.names, values, grid)
    check_distinct([column.name for column in columns], source)
    return Table(
        source,
        columns,
        values,
        lines=np.frombuffer(grid.lines, np.int64),
        has_header=layout.names is not None,
        drop_missing=options.drop_missing,
        notices=tuple(notices),
    )


def _widths(layout: Layout) -> tuple[int, int]:
    """The number of columns, and how many cells a row must have. Empty ones at the end are free."""
    widths = [filled_width(cells) for _, cells in layout.body]
    if layout.names is None:
        return min(max(widths), mode(len(cells) for _, cells in layout.body)), mode(widths)
    named = filled_width(layout.names)
    return max(named, min(max(widths), len(layout.names))), named
