"""CSV whose numbers read back exactly, and whose text no spreadsheet runs."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cfr.report._rows import format_rows
from cfr.storage import write_text_atomically

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_BLOCK_CELLS = 100_000


def csv_line(cells: Iterable[str | float | None]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(
        f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
        for cell in cells
    )
    return line.getvalue()


def write_csv(path: Path, rows: Iterable[Iterable[str | float | None]]) -> None:
    write_text_atomically(path, "".join(map(csv_line, rows)))


def formula_cell(formula: str) -> str:
    """In brackets a leading minus is text to a spreadsheet, and the same formula to Python."""
    return f"({formula})" if formula.startswith("-") else formula


def csv_blocks(names: Sequence[str], columns: Sequence[NDArray[Any]]) -> Iterator[str]:
    """A header and rows of numbers, in pieces, so that memory stays flat."""
    yield csv_line(names)
    step = 1 + _BLOCK_CELLS // len(names)
    for start in range(0, len(columns[0]), step):
        block = np.column_stack([column[start : start + step] for column in columns])
        yield format_rows(block.astype(np.float64))
