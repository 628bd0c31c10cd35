"""Telling titles, column names and data apart at the top of a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

import numpy as np

from cfr.data._cells import filled_width, parse_cell
from cfr.data.checks import check_length
from cfr.data.ledger import Ledger
from cfr.data.rows import Row
from cfr.data.wording import counted, quoted
from cfr.data.words import are_alike, is_number, is_unit, is_word, kind
from cfr.errors import InputError

# A unit in brackets, or a piece of a rule under the names.
_MARKED_UNIT = re.compile(r"\s*(\(.*\)|\[.*\]|[-=]+)?\s*")
_LEAST_ROWS_TO_COMPARE = 3


@dataclass(frozen=True)
class Layout:
    names: list[str] | None
    """The header's cells, which may be empty, or None without a header."""
    line: int
    """The header's, or 0."""
    start: int
    """Where the data starts in the sample."""


def find_layout(
    sample: Sequence[Row],
    comments: Sequence[Row],
    header: bool | None,
    spaced: bool,
    ledger: Ledger,
) -> Layout:
    """Lay out the first rows that aren't blank. `spaced` says that spaces separate the cells."""
    if not any(is_number(cell) for _, cells in sample for cell in cells):
        but = " but for comments, which start with #" if comments else ""
        raise InputError(
            f"{ledger.source} has no rows of numbers{but}; "
            "check the file, and its --delimiter or --sheet"
        )
    shape = _Shape(sample)
    first_data = next(i for i, (_, cells) in enumerate(sample) if shape.is_data(cells))
    above = [(line, shape.as_names(cells, spaced)) for line, cells in sample[: first_data + 1]]
    # Faulty rows just above the first sound one are data too, and must be reported as such.
    start = first_data
    while start and shape.is_faulty_data(sample[start - 1][1]):
        start -= 1

    def commented_names(below: int, start: int) -> Layout | None:
        """numpy.savetxt and gnuplot's users put the names in the last comment."""
        for line, cells in [row for row in comments if row[0] < sample[below][0]][-1:]:
            if shape.is_names(names := shape.as_names(cells, spaced)):
                ledger.remark(f"took the names from the comment on line {line}")
                return Layout(names, line, start)
        return None

    if header is False:
        return Layout(None, 0, start)
    if worded := [i for i, (_, cells) in enumerate(above) if shape.is_names(cells)]:
        chosen, start = _choose(worded, above, header, ledger)
        check_length(len(sample) - start, ledger.source, least=1)
        line, names = above[chosen]
        commented = commented_names(chosen, start) if _are_units(names) else None
        return commented or Layout(names, line, start)

    if not header:
        _refuse_doubtful_top(sample, start, shape, spaced, ledger)
    if commented := commented_names(start, start):
        return commented
    line, cells = sample[start]
    if header:
        check_length(len(sample) - start - 1, ledger.source, least=1)
        return Layout(cells, line, start + 1)
    if shape.stands_out(cells):
        raise _names_or_data(line, cells, ledger)
    return Layout(None, 0, start)


class _Shape:
    """What most rows of the sample look like."""

    def __init__(self, sample: Sequence[Row]) -> None:
        rows = [cells for _, cells in sample if any(map(is_number, cells))]
        widths = set(map(filled_width, rows))
        # The header has a vote too, which settles a tie in a short file.
        self.width = mode(w for _, cells in sample if (w := filled_width(cells)) in widths)
        self.rows = [cells for cells in rows if filled_width(cells) == self.width]
        self.padded_width = max(map(len, self.rows))
        counts = [sum(is_number(cells[i]) for cells in self.rows) for i in range(self.width)]
        self.numeric = [i for i, count in enumerate(counts) if 2 * count >= max(counts)]
        self.most_numbers = max(map(self._numbers, self.rows))

    def _numbers(self, cells: list[str]) -> int:
        return sum(is_number(cells[column]) for column in self.numeric)

    def fits(self, cells: list[str]) -> bool:
        return self.width <= len(cells) and filled_width(cells) <= self.padded_width

    def is_data(self, cells: list[str]) -> bool:
        return self.fits(cells) and self._numbers(cells) >= self.most_numbers

    def is_faulty_data(self, cells: list[str]) -> bool:
        present = [cells[column] for column in self.numeric if column < len(cells)]
        if not any(map(is_word, present)):
            return True
        return self.fits(cells) and any(map(is_number, present))

    def is_names(self, cells: list[str]) -> bool:
        """Whether the row has text over most columns of numbers, and a number over none."""
        if not self.fits(cells):
            return False
        # The first column is an index if it has no name.
        over = [cells[column] for column in self.numeric if column or cells[0].strip()]
        if any(map(is_number, over)) or not any(map(is_word, over)):
            return False
        return 2 * sum(bool(cell.strip()) for cell in over) > len(over)

    def as_names(self, cells: list[str], spaced: bool) -> list[str]:
        """Repair the two usual headers whose cells don't line up with the data's."""
        if spaced and len(cells) > self.width:  # Temp (K)  Pressure (bar)
            return re.split(r"\n(?![(\[])", "\n".join(cells))
        if 1 < len(cells) == self.width - 1 and self._starts_with_row_names():  # R's write.table
            return ["", *cells]
        return cells

    def _starts_with_row_names(self) -> bool:
        first = [cells[0].strip() for cells in self.rows]
        return 0 not in self.numeric or first == [str(n + 1) for n in range(len(first))]

    def stands_out(self, cells: list[str]) -> bool:
        """Whether a first row of numbers may name the columns, as wavelengths or years do."""
        below = [row for row in self.rows if row is not cells]
        if len(below) < _LEAST_ROWS_TO_COMPARE or not self.is_data(cells):
            return False
        for column in set(range(self.width)).difference(self.numeric):
            labels = [row[column] for row in below]
            if are_alike(labels) and kind(cells[column]) not in map(kind, labels):
                return True
        numbers = np.array([[_value(row[i]) for i in self.numeric] for row in (cells, *below)])
        first, rest = numbers[0], numbers[1:]
        with np.errstate(all="ignore"):
            steps, low, high = np.diff(numbers), np.fmin.reduce(rest), np.fmax.reduce(rest)
            is_far = (first < low - (high - low)) | (first > high + (high - low))
        if len(first) < 2 or not ((steps[0] > 0).all() or (steps[0] < 0).all()):
            return False
        is_even = (steps == steps[:, :1]).all(axis=1)
        is_labelled = len(self.numeric) < self.width
        is_only_whole = (first % 1 == 0).all() and (rest % 1 > 0).any(axis=1).all()
        is_series = is_labelled or (len(first) > 2 and is_even[0] and not is_even[1])
        return bool(is_far.all() or (is_series and is_only_whole))


def _value(cell: str) -> float:
    return float(np.fmin(parse_cell(cell, "."), parse_cell(cell, ",")))


def _unit_share(cells: list[str]) -> float:
    filled = [cell for cell in cells if cell.strip()]
    return sum(bool(_MARKED_UNIT.fullmatch(cell)) or is_unit(cell) for cell in filled) / len(filled)


def _are_units(cells: list[str]) -> bool:
    """Single letters, such as m, g and h, could as well be names."""
    return _unit_share(cells) == 1 and not all(re.fullmatch(r"\s*\w?\s*", cell) for cell in cells)


def _choose(
    worded: list[int], rows: Sequence[Row], header: bool | None, ledger: Ledger
) -> tuple[int, int]:
    """Of the rows that could be names, the one that is, and the row where the data starts."""
    last = worded[-1]
    if len(worded) == 1:
        return last, last + 1
    previous = worded[-2]
    (upper, upper_cells), (lower, lower_cells) = rows[previous], rows[last]
    if _are_units(lower_cells):
        return previous, last + 1
    # A gap sets a title apart, unless the title is the likelier header.
    is_likelier = _unit_share(lower_cells) >= 0.5 or "y" in {*upper_cells} - {*lower_cells}
    if lower > upper + last - previous and not is_likelier:
        return last, last + 1
    if header:
        return previous, previous + 1
    raise InputError(
        f"{ledger.source}: lines {upper} and {lower} could both be the column names; start the "
        f"other one with #, or give --header --drop-missing to take line {upper} and drop line "
        f"{lower}"
    )


def _refuse_doubtful_top(
    sample: Sequence[Row], start: int, shape: _Shape, spaced: bool, ledger: Ledger
) -> None:
    """Stop if a file without a plain header may have one all the same."""
    line, cells = sample[start]
    filled = [cell.strip() for cell in cells if cell.strip()]
    has_words = shape.fits(cells) and any(is_word(cells[column]) for column in shape.numeric)
    # pandas writes 0,1,2 over unnamed columns.
    counts_up = len(filled) > 2 and filled == [str(n) for n in range(len(filled))]
    if has_words or (counts_up and not all(c.strip().isdigit() for c in sample[-1][1])):
        raise _names_or_data(line, cells, ledger)
    if start:
        line, cells = sample[start - 1]
        if (names := sum(bool(cell.strip()) for cell in cells)) > 1:
            quote = "quote names that hold spaces" if spaced else "check --delimiter"
            raise ledger.error(
                line,
                f"{counted(names, 'name')} over rows of {counted(shape.width, 'cell')}; give each "
                f"column one name, {quote}, or give --no-header if the line is a title",
            )


def _names_or_data(line: int, cells: list[str], ledger: Ledger) -> InputError:
    text = quoted(" ".join(" ".join(cells).split()))
    return ledger.error(line, f"{text} could be column names or data; give --header or --no-header")
