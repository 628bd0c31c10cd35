"""Naming a table's columns, and marking those that hold no measurements."""

import numpy as np

from cfr.data._cells import Grid
from cfr.data.checks import Floats
from cfr.data.rows import is_number
from cfr.data.table import Column
from cfr.data.wording import quoted

# What pandas calls an index that it has saved and read back.
_SAVED_INDEX = "Unnamed: 0"


def describe_columns(header: list[str] | None, values: Floats, grid: Grid) -> tuple[Column, ...]:
    """All columns but those with neither a name nor a cell."""
    columns: list[Column] = []
    for index, cells in enumerate(values.T):
        name = header[index] if header else ""
        fault, text = grid.first_faults.get(index), grid.first_texts.get(index)
        if fault is not None and not np.isnan(cells).any():
            fault = None  # it was in a summary row, since dropped
        left_out = None
        if fault is not None and np.isnan(cells).all():
            if not name and text is None:
                continue
            left_out = _why_no_numbers(text)
        elif header and not columns and name in ("", _SAVED_INDEX) and _is_index(cells):
            left_out = "an unnamed index"
        if not name:
            name = f"x{len(columns)}"
            while header and name in header:
                name += "_"
        columns.append(Column(name, index, fault, left_out))
    return tuple(columns)


def _why_no_numbers(text: str | None) -> str | None:
    if text is None:
        return "empty"
    # 12% and $5 are measurements. Keeping their column turns them into an error, not a loss.
    if is_number(text.translate(dict.fromkeys(map(ord, "%$€£¥()")))):
        return None
    return f"text such as {quoted(text)}"


def _is_index(cells: Floats) -> bool:
    return bool((cells == np.round(cells)).all())
