"""Naming a table's columns, and marking those that hold no measurements."""

from collections.abc import Container, Sequence

import numpy as np

from cfr.base.typing import Floats
from cfr.base.wording import quoted
from cfr.data.grid import NUMBER, Grid, Texts
from cfr.data.table import Column
from cfr.data.words import are_measurements

# What pandas calls an index that it has saved and read back.
_SAVED_INDEX = "Unnamed: 0"


def describe_columns(
    names: Sequence[str] | None, grid: Grid, hidden: Container[int]
) -> tuple[Column, ...]:
    """All columns but those with neither a name nor a cell."""
    header = [" ".join(name.split()) for name in names or ()]
    taken = set(header)
    columns: list[Column] = []
    for index, cells in enumerate(grid.values.T):
        name = header[index] if header else ""
        fault = left_out = None
        if texts := grid.texts.get(index):
            is_text = texts.codes != NUMBER
            fault = texts.at(int(is_text.argmax()))
            left_out = _why_no_numbers(texts) if is_text.all() else None
        if left_out == "empty" and not name:
            continue
        if index in hidden:
            left_out = "hidden"
        elif header and not columns and name in ("", _SAVED_INDEX) and _is_index(cells):
            left_out = "an unnamed index"
        if not name:
            name = f"x{len(columns)}"
            while name in taken:
                name += "_"
        columns.append(Column(name, index, fault, left_out))
    return tuple(columns)


def _why_no_numbers(texts: Texts) -> str | None:
    if not (labels := texts.first_labels()):
        return "empty"
    # Keeping a column of 12% or 3 kg turns it into an error, not a loss.
    return None if are_measurements(labels) else f"text such as {quoted(labels[0])}"


def _is_index(cells: Floats) -> bool:
    return bool((cells == np.round(cells)).all())
