"""Telling titles, column names and data apart at the top of a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from cfr.base.wording import counted, quoted
from cfr.data._cells import filled_width
from cfr.data.checks import check_length
from cfr.data.ledger import Ledger
from cfr.data.numeric_names import could_be_names
from cfr.data.rows import Row
from cfr.data.words import is_number, is_unit, is_word
from cfr.errors import InputError

# A unit in brackets, or a piece of a rule under the names.
_MARKED_UNIT = re.compile(r"\s*(\(.*\)|\[.*\]|[-=]+)?\s*")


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
                return Layout(names, line, start)
        return None

    if header is False:
        return Layout(None, 0, start)
    if worded := [i for i, (_, cells) in enumerate(above) if shape.is_names(cells)]:
        chosen, start = _choose(worded, above, header, ledger)
        start += start < first_data and _are_units(sample[start][1])
        check_length(len(sample) - start, ledger.source, least=1)
        line, names = above[chosen]
        commented = commented_names(chosen, start)
        if (
            commented
            and commented.names
            and _unit_share(names) >= 0.5
            and (_are_units(names) or _sounds_like_names(commented.names, names))
        ):
            return commented
        return Layout(names, line, start)

    if not header:
        _refuse_doubtful_top(sample, start, shape, spaced, ledger)
    if commented := commented_names(start, start):
        return commented
    line, cells = sample[start]
    if header:
        check_length(len(sample) - start - 1, ledger.source, least=1)
        return Layout(cells, line, start + 1)
    if shape.is_data(cells) and could_be_names(
        cells, [row for row in shape.rows if row is not cells], shape.numeric
    ):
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


def _unit_share(cells: list[str]) -> float:
    filled = [cell for cell in cells if cell.strip()]
    return sum(bool(_MARKED_UNIT.fullmatch(cell)) or is_unit(cell) for cell in filled) / len(filled)


def _are_units(cells: list[str]) -> bool:
    """Single letters, such as m, g and h, could as well be names."""
    return _unit_share(cells) == 1 and not all(re.fullmatch(r"\s*\w?\s*", cell) for cell in cells)


def _sounds_like_names(upper: list[str], lower: list[str]) -> bool:
    names = {cell.strip() for cell in upper}.difference(map(str.strip, lower))
    return "y" in names or upper[0].startswith("# of")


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
    # A gap sets a title apart, unless the title may be the header, over units.
    is_doubtful = _unit_share(lower_cells) >= 0.5 or _sounds_like_names(upper_cells, lower_cells)
    if lower > upper + last - previous and not is_doubtful:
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
    # It leaves the cell over its index empty.
    has_corner = not cells[0].strip() and 0 in shape.numeric and len(filled) == shape.width - 1
    if (
        has_words
        or has_corner
        or (counts_up and not all(c.strip().isdigit() for c in sample[-1][1]))
    ):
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
