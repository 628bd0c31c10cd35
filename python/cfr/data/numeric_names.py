"""Whether a first row of numbers may name the columns, as wavelengths or years do."""

import re
from collections.abc import Sequence

import numpy as np

from cfr.data._cells import parse_cell
from cfr.data.words import are_alike, kind

_LEAST_ROWS = 3
_HEADING = re.compile(r"(?i)\s*(id|name|label|sample|subject|site|country|group|date|time)s?\s*")


def could_be_names(cells: list[str], below: Sequence[list[str]], numeric: Sequence[int]) -> bool:
    """`numeric` holds the indices of the columns of numbers."""
    if len(below) < _LEAST_ROWS:
        return False
    labelled = set(range(min(map(len, below)))).difference(numeric)
    if any(_is_heading(cells[i], [row[i] for row in below]) for i in labelled if i < len(cells)):
        return True
    numbers = np.array([[_value(row[i]) for i in numeric] for row in (cells, *below)])
    first, rest = numbers[0], numbers[1:]
    with np.errstate(all="ignore"):
        steps, low, high = np.diff(numbers), np.fmin.reduce(rest), np.fmax.reduce(rest)
        is_far = (first < low - (high - low)) | (first > high + (high - low))
    if len(first) < 2 or not ((steps[0] > 0).all() or (steps[0] < 0).all()):
        return False
    is_even = (steps == steps[:, :1]).all(axis=1)
    is_whole = (numbers % 1 == 0).all(axis=1)
    are_years = is_whole[0] and ((first > 1800) & (first < 2200)).all()
    is_series = (len(first) > 2 and is_even[0] and not is_even[1]) or are_years
    is_only_whole = is_whole[0] and not is_whole[1:].any()
    signs = bool(labelled) + bool(is_series) + bool(is_only_whole)
    return bool(is_far.all()) or signs >= 2


def _is_heading(cell: str, labels: Sequence[str]) -> bool:
    """Whether the cell is unlike the labels below it."""
    if kind(cell) in map(kind, labels) or not all(map(str.strip, labels)):
        return False
    is_only_lower = cell.islower() and not any(map(str.islower, labels))
    return are_alike(labels) or is_only_lower or not cell or _HEADING.fullmatch(cell) is not None


def _value(cell: str) -> float:
    return float(np.fmin(parse_cell(cell, "."), parse_cell(cell, ",")))
