"""Telling the delimiter and the decimal mark from the top of a file."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from cfr.data._cells import parse_cell
from cfr.data.checks import MAX_COLUMNS
from cfr.data.rows import SPACES, Row, filled_width, is_number, split_lines
from cfr.data.wording import quoted
from cfr.errors import InputError

# Tabs and semicolons come first since commas and spaces also occur inside cells.
_DELIMITERS = ("\t", ";", "|", ",", SPACES)
_ANY_DELIMITER = re.compile(r"[\s;|,]+")


def find_delimiter(lines: Sequence[tuple[int, str]]) -> str:
    """The first delimiter that makes a table of about as many lines as any other does."""
    scores = {delimiter: _table_rows(lines, delimiter) for delimiter in _DELIMITERS}
    best = max(scores.values())
    if best == 0:  # one column, or cells that are faulty whichever way they are split
        last_line = next((line for _, line in reversed(lines) if line.strip()), "")
        return next((mark for mark in _DELIMITERS[:-1] if mark in last_line), ",")
    return next(delimiter for delimiter, score in scores.items() if score >= 0.75 * best)


def _table_rows(lines: Sequence[tuple[int, str]], delimiter: str) -> int:
    """How many lines split into the same number of cells, with numbers and none run together."""
    widths: Counter[int] = Counter()
    with suppress(InputError):  # the sample may end inside a quoted cell
        for _, cells in split_lines(lines, delimiter, "", []):
            del cells[MAX_COLUMNS:]  # a file that is too wide must be refused without delay
            if (
                len(cells) > 1
                and any(map(is_number, cells))
                and not any(_is_run_together(cell, delimiter) for cell in cells)
            ):
                widths[filled_width(cells)] += 1
    return max(widths.values(), default=0)


def _is_run_together(cell: str, delimiter: str) -> bool:
    # "1 250" passes for one number only between semicolons.
    if is_number(cell) and (delimiter == ";" or " " not in cell.strip()):
        return False
    parts = _ANY_DELIMITER.split(cell.strip())
    return len(parts) > 1 and all(is_number(part) for part in parts if part)


def find_decimal(rows: Sequence[Row], delimiter: str, source: str) -> str | None:
    """The decimal mark that the data rows show, or None if they show none."""
    votes: Counter[str] = Counter()
    doubtful: list[tuple[int, int, str]] = []
    whole_columns = set()
    for line, cells in rows:
        for column, cell in enumerate(cells):
            point, comma = parse_cell(cell, "."), parse_cell(cell, ",")
            if math.isnan(point) != math.isnan(comma):
                votes["," if math.isnan(point) else "."] += 1
            elif point == comma:
                whole_columns.add(column)
            elif not math.isnan(point):
                doubtful.append((line, column, cell.strip()))
    if votes:
        return votes.most_common(1)[0][0]

    # Semicolons go with decimal commas. There, 1.250 in a column with 980 may well be 1250.
    for line, column, cell in doubtful:
        if ("." in cell and column in whole_columns) if delimiter == ";" else "," in cell:
            raise InputError(
                f"{source}, line {line}: {quoted(cell)} could be {parse_cell(cell, '.'):g} or "
                f"{parse_cell(cell, ','):g}; give --decimal . for the first or --decimal , for the "
                "second"
            )
    return "," if any("," in cell for _, _, cell in doubtful) else None
