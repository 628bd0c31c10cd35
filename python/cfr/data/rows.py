"""Text to lines, and lines to rows of cells."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import IO, Any

from cfr.data._cells import GridBuilder, split_at_line_ends
from cfr.data.ledger import Ledger, Reason
from cfr.data.limits import MAX_LINE_LENGTH
from cfr.data.words import is_comment, is_number

Line = tuple[int, str]
"""A line's number, counted from 1, and its text."""

Row = tuple[int, list[Any]]
"""A line's number and the cells that start on it. They are text, or a workbook's floats."""

SPACES = " "
"""The delimiter that stands for any run of spaces and tabs."""

_BLOCK_CHARACTERS = 1 << 16


class Comment(list[Any]):
    """The cells of a line that starts with #."""


def numbered_lines(text: IO[str], ledger: Ledger) -> Iterator[Line]:
    """From the start of the text, which is read in blocks so that no endless line is held."""

    def blocks() -> Iterator[list[str]]:
        text.seek(0)
        rest = text.read(1).lstrip("\ufeff")
        while True:
            block = text.read(_BLOCK_CHARACTERS)
            lines = split_at_line_ends(rest + block)
            if len(lines[0]) > MAX_LINE_LENGTH:
                raise ledger.error(
                    ledger.lines_read + 1,
                    f"it is longer than the limit of {MAX_LINE_LENGTH:,} characters; "
                    "give one row per line",
                )
            rest = lines.pop() if block or not lines[-1] else ""
            ledger.lines_read += len(lines)
            yield lines
            if not block:
                return

    return enumerate(chain.from_iterable(blocks()), start=1)


def split_lines(
    lines: Iterator[Line],
    delimiter: str,
    ledger: Ledger,
    builder: GridBuilder | None,
) -> Iterator[Row]:
    """Split the lines, except those that the builder takes whole."""
    enter_blanks = partial(ledger.enter, Reason.BLANK)
    left = (
        iter(partial(builder.take_lines, lines, delimiter, enter_blanks), None)
        if builder
        else lines
    )
    for number, line in left:
        if "#" in line and is_comment(line):
            yield number, Comment(split_line(line, delimiter))
        elif '"' in line:
            yield number, _split_record(number, line, lines, delimiter, ledger)
        else:
            yield number, _split_unquoted(line, delimiter)


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of a line on its own, where a quote ends with the line."""
    if '"' in line:
        with suppress(csv.Error):
            return _split_quoted(iter([_tidied(line, delimiter)]), delimiter)
    return _split_unquoted(line, delimiter)


def _split_record(
    number: int, line: str, rest: Iterator[Line], delimiter: str, ledger: Ledger
) -> list[str]:
    """The cells of a line with quotes, and of those that its quoted cells span."""
    spanned: list[str] = []

    def record() -> Iterator[str]:
        yield _tidied(line, delimiter) + "\n"
        length = len(line)
        # The reader asks for more only while a quote is open.
        for _, continuation in rest:
            length += len(continuation) + 1
            if length > MAX_LINE_LENGTH:
                break
            spanned.append(continuation)
            yield continuation + "\n"
        raise csv.Error

    try:
        cells = _split_quoted(record(), delimiter)
    except csv.Error:
        raise ledger.error(
            number,
            f"a quote is never closed, or not within the limit of {csv.field_size_limit():,} "
            "characters; close it or remove it",
        ) from None
    if spanned:
        _refuse_swallowed_rows(number, [line, *spanned], len(cells), delimiter, ledger)
        ledger.enter(Reason.CONTINUED, number + 1, count=len(spanned))
    return cells


def _refuse_swallowed_rows(
    number: int, lines: list[str], width: int, delimiter: str, ledger: Ledger
) -> None:
    """A ditto or inch mark opens a quote in a line that is a whole row, and takes in others."""
    first, *others = (_split_unquoted(line, delimiter) for line in lines)
    widths = [len(cells) if any(map(is_number, cells)) else 0 for cells in others]
    if min(len(first), max(widths)) >= width or (len(first) > 1 and len(first) in widths[:-1]):
        raise ledger.error(
            number,
            f"a quote opens here and closes on line {number + len(others)}, so that it takes in "
            "rows of data; remove the quote marks, or close each on its own line",
        )


def _split_quoted(lines: Iterator[str], delimiter: str) -> list[str]:
    return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))


def _split_unquoted(line: str, delimiter: str) -> list[str]:
    return line.split(None if delimiter == SPACES else delimiter)


def _tidied(line: str, delimiter: str) -> str:
    return line.strip().replace("\t", " ") if delimiter == SPACES else line


def as_text(cells: list[Any]) -> list[str]:
    return [cell if isinstance(cell, str) else str(cell).removesuffix(".0") for cell in cells]
