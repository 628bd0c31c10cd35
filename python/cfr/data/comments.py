"""Telling comments from rows whose first cell is a label such as #12."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Any

import numpy as np

from cfr.data._cells import filled_width
from cfr.data.checks import MAX_COLUMNS
from cfr.data.grid import Grid
from cfr.data.rows import Comment, Row, as_text
from cfr.data.statistic_names import named_statistics
from cfr.data.words import is_number, kind

_TAG = re.compile(r"\s*#(?: \d+\s*|(?!\d+[.,]\d*(?:[eE].*)?\s*$)\w.*)")
_NUMBERED = re.compile(r"# ?\d+")


def is_tagged_row(cells: list[Any]) -> bool:
    """Whether a comment could be a row: it starts with a label such as #12, and has numbers."""
    return _TAG.fullmatch(cells[0]) is not None and any(
        map(is_number, as_text(cells[1:MAX_COLUMNS]))
    )


@dataclass(frozen=True)
class Tags:
    """Says which comments are rows. Only a table whose first column holds labels has such."""

    least_cells: int = 0
    most_cells: int = 0
    below: float = float("inf")
    """The line of the names."""

    @classmethod
    def seen_in(cls, sample: Sequence[Row]) -> Tags:
        plain = [(line, as_text(cells)) for line, cells in sample if type(cells) is not Comment]
        tagged = [cells for _, cells in sample if type(cells) is Comment and is_tagged_row(cells)]
        numbered = [(line, cells) for line, cells in plain if any(map(is_number, cells))]
        if not (numbered or tagged):
            return cls()
        if 2 * sum(is_number(cells[0]) for _, cells in numbered) > len(numbered):
            return cls()
        width = mode(map(filled_width, [cells for _, cells in numbered] + tagged))
        first = next((line for line, cells in numbered if len(cells) >= width), sample[-1][0])
        names = [line for line, cells in plain if line < first and filled_width(cells) > 1]
        return cls(width, max([width, *(len(cells) for _, cells in plain)]), max(names, default=0))

    def is_row(self, line: int, cells: list[Any]) -> bool:
        if line <= self.below or len(cells) < self.least_cells:
            return False
        return filled_width(cells) <= self.most_cells and is_tagged_row(cells)


def sort_tagged(grid: Grid, lines: Sequence[int]) -> tuple[list[int], list[int]]:
    """Of the lines that were taken for rows, those that are comments after all, and the doubtful.

    #P3 among P1 and P2 is a row that was struck out, and so is #Total. #Bob among names may be.
    """
    if not lines:
        return [], []
    texts = grid.texts[0]
    others = [label for label in texts.first_labels() if not label.startswith("#")]
    if 2 * len(lines) > len(grid) and len(others) <= 1:
        return [], []
    kinds = set(map(kind, others))
    comments, doubtful = [], []
    for line, code in zip(lines, texts.codes[np.searchsorted(grid.lines, lines)], strict=True):
        label = texts.labels[code]
        if kind(label[1:]) in kinds or named_statistics(label[1:]):
            comments.append(line)
        elif not _NUMBERED.fullmatch(label):
            doubtful.append(line)
    return comments, doubtful


def as_header(cells: list[Any], spaced: bool) -> list[str]:
    """A comment's cells without its #, unless that stands for "number", as in "# of cells"."""
    first, *others = as_text(cells)
    if re.match(r"\s*# of ", first):
        return [first, *others]
    first = first.lstrip().lstrip("#")
    return others if spaced and not first else [first, *others]
