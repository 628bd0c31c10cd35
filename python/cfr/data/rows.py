"""Lines of text to rows of cells."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator

from cfr.data._cells import parse_cell
from cfr.errors import InputError

Row = tuple[int, list[str]]
"""A line number, counted from 1, and the cells that start on that line."""

SPACES = " "
"""The delimiter that stands for any run of spaces and tabs."""

# A spreadsheet's #N/A or #DIV/0! in the first column is a missing value, not a comment.
_COMMENT = re.compile(r"\s*#(?!N/A|NV\b|[A-Z/0]+[!?])")
_MISSING = re.compile(r"|[-+]?(nan|inf|infinity)|n/?a|null|none|[-?.]|#N/A|#[A-Z/0]+[!?]", re.I)


def split_lines(
    lines: Iterable[tuple[int, str]],
    delimiter: str,
    source: str,
    comments: list[Row],
    short_cut: Callable[[int, str, str], bool] | None = None,
) -> Iterator[Row]:
    """Split numbered lines, except those that `short_cut` takes whole.

    Comment lines go to `comments` instead, without their #.
    """
    lines = iter(lines)
    separator = None if delimiter == SPACES else delimiter
    for number, line in lines:
        if short_cut and short_cut(number, line, delimiter):
            continue
        if "#" in line and is_comment(line):
            comments.append((number, line.lstrip().lstrip("#").split(separator)))
        elif '"' in line:
            yield number, _split_quoted(number, line, lines, delimiter, source)
        else:
            yield number, line.split(separator)


def _split_quoted(
    number: int, line: str, rest: Iterator[tuple[int, str]], delimiter: str, source: str
) -> list[str]:
    def record() -> Iterator[str]:
        yield line.strip().replace("\t", " ") if delimiter == SPACES else line
        # The reader asks for more only while a quote is open.
        for _, continuation in rest:
            yield continuation
        raise csv.Error

    try:
        return next(csv.reader(record(), delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise InputError(
            f"{source}, line {number}: a quote is never closed; close it or remove it"
        ) from None


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return not (math.isnan(parse_cell(cell, ".")) and math.isnan(parse_cell(cell, ",")))


def is_word(cell: str) -> bool:
    """Whether the cell could be a name: it is no number, and no usual mark for a missing one."""
    return not is_number(cell) and not _MISSING.fullmatch(cell.strip())


def filled_width(cells: list[str]) -> int:
    """The number of cells without the empty ones at the end."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width
