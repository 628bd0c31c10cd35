"""Telling the decimal mark. The top of a file gives a guess, and all of its numbers the verdict."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from cfr.base.wording import quoted
from cfr.data._cells import OTHER_MARK, GridBuilder, parse_cell
from cfr.data.ledger import Ledger
from cfr.data.rows import Row

_LABELS_SEEN = 100


def guess_decimal(rows: Iterable[Row]) -> tuple[str, bool]:
    """The likelier mark, and whether these rows settle it, as 1,5 does and 1,250 doesn't."""
    votes: Counter[str] = Counter()
    guess = "."
    for cell in (cell for _, cells in rows for cell in cells if isinstance(cell, str)):
        marks = _marks_that_fit(cell)
        if len(marks) == 1:
            votes.update(marks)
        elif marks and "," in cell:
            guess = ","
    return (votes.most_common(1)[0][0], True) if votes else (guess, False)


def confirm_decimal(builder: GridBuilder, semicolons: bool, ledger: Ledger) -> str:
    """The mark that all the cells show. If the builder used the other, it must start again."""
    if builder.is_settled:
        return builder.decimal
    other = OTHER_MARK[builder.decimal]
    labels = (label for column in builder.labels for label in islice(column, _LABELS_SEEN))
    if any(_marks_that_fit(label) == [other] for label in labels):
        return other
    marks = {"," if "," in cell else "." for _, cell in builder.doubts.values()}
    for column, (line, cell) in builder.doubts.items():
        # Decimal commas go with semicolons. Elsewhere 1,250 may be 1250 even with no 980 beside it.
        if builder.has_whole[column] or len(marks) > 1 or ("," in cell and not semicolons):
            raise ledger.error(
                line,
                f"{quoted(cell)} could be {parse_cell(cell, '.'):g} or {parse_cell(cell, ','):g}; "
                "give --decimal . for the first or --decimal , for the second",
            )
    return marks.pop() if marks else builder.decimal


def _marks_that_fit(cell: str) -> list[str]:
    return [mark for mark in OTHER_MARK if not math.isnan(parse_cell(cell, mark))]
