"""Telling the delimiter from the top of a file."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cfr.data._cells import filled_width
from cfr.data.checks import MAX_COLUMNS
from cfr.data.rows import SPACES, split_line
from cfr.data.words import is_number

# Tabs and semicolons come first since commas and spaces also occur inside cells.
_DELIMITERS = ("\t", ";", "|", ",", SPACES)
_ANY_DELIMITER = re.compile(r"[\s;|,]+")


class _Split(NamedTuple):
    """The table that a delimiter makes."""

    delimiter: str
    rows: int
    """Those of the commonest width that have numbers, and none run together."""
    numbers: int
    has_names: bool


def find_delimiter(lines: Sequence[str]) -> str | None:
    """None for one column, or for cells that are faulty whichever way they are split."""
    splits = [_split(lines, delimiter) for delimiter in _DELIMITERS]
    most = max(split.rows for split in splits)
    rivals = [split for split in splits if split.rows and split.rows >= 0.75 * most]
    # Notes such as "3 4" look like cells run together, but the header still shows the delimiter.
    if not any(split.has_names for split in rivals):
        rivals += [split for split in splits if split.has_names and split.delimiter.strip()]
    # A note may hold a delimiter in every row, but the header doesn't, and it sets free fewer
    # numbers. Spaces set free those in dates and notes too.
    rivals.sort(key=lambda s: (not s.has_names, 0 if s.delimiter == SPACES else -s.numbers))
    return rivals[0].delimiter if rivals else None


def commonest_mark(lines: Sequence[str]) -> str:
    """Of the delimiters in the last line, the one in most lines. A note's is not in the header."""
    marks = [mark for mark in _DELIMITERS[:-1] if lines and mark in lines[-1]]
    return max(marks, key=lambda mark: sum(mark in line for line in lines), default=",")


def _split(lines: Sequence[str], delimiter: str) -> _Split:
    rows: Counter[int] = Counter()
    numbers: Counter[int] = Counter()
    worded = set()
    for line in lines:
        # A file that is too wide must be refused without delay.
        cells = split_line(line, delimiter)[:MAX_COLUMNS]
        width, count = filled_width(cells), sum(map(is_number, cells))
        if not count:
            worded.add(width)
        elif len(cells) > 1 and not any(_is_run_together(cell, delimiter) for cell in cells):
            rows[width] += 1
            numbers[width] = max(numbers[width], count)
    width = max(rows, key=rows.__getitem__, default=0)
    return _Split(delimiter, rows[width], numbers[width], width > 1 and width in worded)


def _is_run_together(cell: str, delimiter: str) -> bool:
    # "1 250" passes for one number only between semicolons.
    if is_number(cell) and (delimiter == ";" or " " not in cell.strip()):
        return False
    parts = _ANY_DELIMITER.split(cell.strip(), maxsplit=MAX_COLUMNS)[:MAX_COLUMNS]
    return len(parts) > 1 and all(is_number(part) for part in parts if part)
