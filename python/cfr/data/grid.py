"""The cells of a table, whatever kind of file they came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cfr.base.typing import Floats
from cfr.data._cells import GridBuilder

Rows = NDArray[Any] | list[int] | slice
"""Indices, a mask or a slice."""

NUMBER = -1
"""The code of a cell that is a finite number."""

LABELS_SEEN = 1000
"""A column is judged by so many of its distinct texts."""


@dataclass(frozen=True, eq=False)
class Texts:
    """A column's cells that are no finite numbers, empty ones among them."""

    labels: Sequence[str]
    codes: NDArray[np.int32]
    """For each row, its place in `labels`, or NUMBER."""

    def at(self, row: int) -> str | None:
        return None if self.codes[row] == NUMBER else self.labels[self.codes[row]]

    def take(self, rows: Rows) -> Texts:
        return Texts(self.labels, self.codes[rows])

    def counts(self) -> NDArray[np.intp]:
        """How many rows have each label."""
        return np.bincount(self.codes[self.codes != NUMBER], minlength=len(self.labels))

    def first_labels(self) -> list[str]:
        """The first distinct ones that aren't empty."""
        codes = np.flatnonzero(self.counts())[:LABELS_SEEN].tolist()
        return [self.labels[code] for code in codes if self.labels[code]]


@dataclass(frozen=True, eq=False)
class Grid:
    values: Floats
    """NaN wherever a cell is no finite number."""
    lines: NDArray[np.int64]
    texts: Mapping[int, Texts]
    """By column, for those that have any."""

    @classmethod
    def built_by(cls, builder: GridBuilder) -> Grid:
        lines = np.frombuffer(builder.lines, np.int64)
        texts = {
            column: Texts(
                list(builder.labels[column]),
                np.pad(codes, (0, len(lines) - len(codes)), constant_values=NUMBER),
            )
            for column, codes in enumerate(builder.codes)
            if codes
        }
        return cls(np.frombuffer(builder.values).reshape(-1, builder.width), lines, texts)

    def __len__(self) -> int:
        return len(self.lines)

    def without(self, lines: NDArray[Any] | Sequence[int]) -> Grid:
        if not len(lines):
            return self
        kept = ~np.isin(self.lines, lines)
        texts = {column: each.take(kept) for column, each in self.texts.items()}
        return Grid(self.values[kept], self.lines[kept], texts)

    def texts_on(self, row: int) -> dict[int, str]:
        """By column, the row's cells that are no numbers."""
        cells = {column: texts.at(row) for column, texts in self.texts.items()}
        return {column: cell for column, cell in cells.items() if cell is not None}
