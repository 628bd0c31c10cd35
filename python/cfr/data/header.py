"""Telling titles, column names and data apart at the top of a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from cfr.data.checks import check_length
from cfr.data.rows import Row, filled_width, is_number, is_word
from cfr.data.wording import counted, quoted
from cfr.errors import InputError

# A unit in brackets, or a piece of a rule under the names.
_UNIT = re.compile(r"\s*(\(.*\)|\[.*\]|[-=]+)?\s*")


@dataclass(frozen=True)
class Layout:
    names: list[str] | None
    """The header's cells, which may be empty, or None without a header."""
    body: Sequence[Row]
    """The rows of the sample that are data."""
    notices: list[str]


def find_layout(
    sample: Sequence[Row], comments: Sequence[Row], header: bool | None, spaced: bool, source: str
) -> Layout:
    """Lay out the first rows that aren't blank. `spaced` says that spaces separate the cells."""
    shape = _Shape(sample, source)
    first_data = next(i for i, (_, cells) in enumerate(sample) if shape.is_data(cells))
    above = [(line, shape.as_names(cells, spaced)) for line, cells in sample[: first_data + 1]]
    # Faulty rows just above the first sound one are data too, and must be reported as such.
    start = first_data
    while start and shape.is_faulty_data(sample[start - 1][1]):
        start -= 1

    if header is False:
        return _layout(sample, None, start, source)

    worded = [i for i, (_, cells) in enumerate(above) if shape.is_names(cells)]
    if worded:
        chosen, start = _choose(worded, above, header, source)
        return _layout(sample, above[chosen][1], start, source, header_index=chosen)

    if not header:
        _refuse_doubtful_top(sample, start, shape, spaced, source)

    # numpy.savetxt and gnuplot's users put the names in the last comment.
    for line, cells in [row for row in comments if row[0] < sample[start][0]][-1:]:
        if shape.is_names(names := shape.as_names(cells, spaced)):
            layout = _layout(sample, names, start, source)
            layout.notices.append(f"{source}: took the names from the comment on line {line}")
            return layout
    if header:
        return _layout(sample, sample[start][1], start + 1, source, header_index=start)
    return _layout(sample, None, start, source)


class _Shape:
    """What most rows of the sample look like."""

    def __init__(self, sample: Sequence[Row], source: str) -> None:
        rows = [cells for _, cells in sample if any(map(is_number, cells))]
        if not rows:
            raise InputError(
                f"{source} has no rows of numbers; check the file, and its --delimiter or --sheet"
            )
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


def _choose(
    worded: list[int], rows: Sequence[Row], header: bool | None, source: str
) -> tuple[int, int]:
    """Of the rows that could be names, the one that is, and the row where the data starts."""
    last = worded[-1]
    if len(worded) == 1:
        return last, last + 1
    previous = worded[-2]
    if all(map(_UNIT.fullmatch, rows[last][1])):
        return previous, last + 1
    if rows[last][0] > rows[previous][0] + last - previous:  # a gap sets a title apart
        return last, last + 1
    if header:
        return previous, previous + 1
    upper, lower = rows[previous][0], rows[last][0]
    raise InputError(
        f"{source}: lines {upper} and {lower} could both be the column names; start the other "
        f"one with #, or give --header --drop-missing to take line {upper} and drop line {lower}"
    )


def _refuse_doubtful_top(
    sample: Sequence[Row], start: int, shape: _Shape, spaced: bool, source: str
) -> None:
    """Stop if a file without a plain header may have one all the same."""
    line, cells = sample[start]
    filled = [cell.strip() for cell in cells if cell.strip()]
    has_words = shape.fits(cells) and any(is_word(cells[column]) for column in shape.numeric)
    # pandas writes 0,1,2 over unnamed columns.
    counts_up = len(filled) > 2 and filled == [str(n) for n in range(len(filled))]
    if has_words or (counts_up and not all(c.strip().isdigit() for c in sample[-1][1])):
        raise InputError(
            f"{source}, line {line}: {quoted(' '.join(filled))} could be column names or data; "
            "give --header or --no-header"
        )
    if start:
        line, cells = sample[start - 1]
        if (names := sum(bool(cell.strip()) for cell in cells)) > 1:
            quote = "quote names that hold spaces" if spaced else "check --delimiter"
            raise InputError(
                f"{source}, line {line}: {counted(names, 'name')} over rows of "
                f"{counted(shape.width, 'cell')}; give each column one name, {quote}, "
                "or give --no-header if the line is a title"
            )


def _layout(
    sample: Sequence[Row],
    names: list[str] | None,
    start: int,
    source: str,
    header_index: int | None = None,
) -> Layout:
    check_length(len(sample) - start, source, least=1)
    skipped = [row for index, row in enumerate(sample[:start]) if index != header_index]
    notices = []
    if skipped:
        line, cells = skipped[0]
        notices.append(
            f"{source}: skipped {counted(len(skipped), 'line')} above the data, "
            f"from line {line}: {quoted(' '.join(' '.join(cells).split()))}"
        )
    if names is not None:
        names = [" ".join(name.split()) for name in names]
    return Layout(names, sample[start:], notices)
