"""Plain text that reads the same on a terminal and in a log."""

import math
from collections.abc import Callable, Container, Iterable, Sequence

_LONGEST_CELL = 52

Layout = Callable[..., str]
"""`table`, or its like in another medium."""


def number(value: float, digits: int) -> str:
    return "n/a" if math.isnan(value) else f"{value + 0.0:.{digits}g}"  # adding 0 clears -0


def printable(text: str) -> str:
    """On one line, and with no character that a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in text)


def truncated(text: str) -> str:
    if len(text) <= _LONGEST_CELL:
        return text
    # Cut between terms where there are any, so that no part of a number passes for all of it.
    start = text[: _LONGEST_CELL - 3]
    return f"{start.rpartition(' ')[0] or start} ..."


def table(
    title: str, header: Sequence[str], rows: Iterable[Sequence[str]], left: Container[int] = ()
) -> str:
    """Columns are aligned to the right, but for those in `left`. The header may be empty."""
    cells = [row for row in (header, *rows) if row]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = (
        "".join(
            "  " + (cell.ljust if column in left else cell.rjust)(widths[column])
            for column, cell in enumerate(row)
        ).rstrip()
        for row in cells
    )
    return "\n".join([title, *lines])
