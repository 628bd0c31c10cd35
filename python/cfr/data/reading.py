"""A file to a Table, in one pass. Its form is judged from its first lines."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import IO, TypeVar

from cfr.data.checks import check_width
from cfr.data.dialect import find_decimal, find_delimiter
from cfr.data.header import find_layout
from cfr.data.rows import SPACES, Row, filled_width, is_comment, split_lines
from cfr.data.source import is_workbook, open_bytes, open_text, sheet_rows
from cfr.data.table import Table
from cfr.data.tabulating import new_grid, tabulate
from cfr.data.wording import quoted
from cfr.errors import InputError

_Item = TypeVar("_Item")

_SAMPLE_ROWS = 300
_SAMPLE_CHARACTERS = 100_000
_LEAST_SAMPLE_ROWS = 10
_DELIMITER_WORDS = {"tab": "\t", "\\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";"}
_DELIMITER_MARK = r"[\t ,;:|/^~&@!*]"
_EXCEL_HINT = re.compile(rf'"?sep=({_DELIMITER_MARK})"?[,;\t]*\n?', re.IGNORECASE)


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
        if not (mark is None or mark in _DELIMITER_WORDS or re.fullmatch(_DELIMITER_MARK, mark)):
            raise InputError(
                f"--delimiter can't be {quoted(mark)}; give a mark such as ; or |, or tab or space"
            )


def read_table(path: str | os.PathLike[str], options: ReadOptions | None = None) -> Table:
    """Read a text file or a workbook, gzipped or not. The path "-" is standard input."""
    path, options = os.fspath(path), options or ReadOptions()
    source = "standard input" if path == "-" else path
    with open_bytes(path, source) as stream:
        if is_workbook(stream):
            return _read_sheet(stream, options, source)
        if options.sheet is not None:
            raise InputError(f"{source} is not a workbook; leave out --sheet")
        with open_text(stream, options.encoding, source) as text:
            return _read_text(text, options, source)


def _read_text(text: IO[str], options: ReadOptions, source: str) -> Table:
    lines, delimiter = _lines_and_delimiter(text, options.delimiter)
    comments: list[Row] = []
    top = _top_rows(split_lines(lines, delimiter, source, comments), source)
    layout = find_layout(top, comments, options.header, delimiter == SPACES, source)
    grid = new_grid(layout, options.decimal or find_decimal(layout.body, delimiter, source))
    rest = split_lines(lines, delimiter, source, comments, grid.take_plain)
    return tabulate(layout, rest, comments, grid, options.drop_missing, source)


def _read_sheet(stream: IO[bytes], options: ReadOptions, source: str) -> Table:
    comments: list[Row] = []
    rows = sheet_rows(stream, options.sheet, options.decimal or ".", source)
    rows = _without_comments(rows, comments)
    layout = find_layout(_top_rows(rows, source), comments, options.header, False, source)
    grid = new_grid(layout, options.decimal)
    return tabulate(layout, rows, comments, grid, options.drop_missing, source)


def _without_comments(rows: Iterator[Row], comments: list[Row]) -> Iterator[Row]:
    for line, cells in rows:
        if cells and is_comment(cells[0]):
            comments.append((line, [cells[0].lstrip("# "), *cells[1:]]))
        else:
            yield line, cells


def _lines_and_delimiter(
    text: IO[str], delimiter: str | None
) -> tuple[Iterator[tuple[int, str]], str]:
    first = text.readline().lstrip("\ufeff")
    if hint := _EXCEL_HINT.fullmatch(first):
        first, delimiter = "", delimiter or hint[1]
    lines = enumerate(chain([first], text), start=1)
    if delimiter:
        return lines, _DELIMITER_WORDS.get(delimiter, delimiter)
    top = _sample(lines, lambda line: 0 if is_comment(line[1]) else len(line[1].strip(",; \t\n")))
    return chain(top, lines), find_delimiter(top)


def _top_rows(rows: Iterator[Row], source: str) -> list[Row]:
    top = _sample((row for row in rows if filled_width(row[1])), lambda row: len("".join(row[1])))
    check_width(max((filled_width(cells) for _, cells in top), default=0), source)
    return top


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
