"""Where rows stand in their file and what it calls them, so that a report can point at one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cfr.data.grid import Grid, Rows, Texts
from cfr.data.words import are_measurements

_LEAST_DISTINCT_SHARE = 0.85  # A few names may be missing, or given twice


@dataclass(frozen=True, eq=False)
class Labels:
    """A column that names the rows."""

    heading: str
    texts: Texts


@dataclass(frozen=True, eq=False)
class Origins:
    lines: NDArray[np.int64]
    line_word: str
    """What the file's kind calls them."""
    labels: Labels | None

    def take(self, rows: Rows) -> Origins:
        labels = self.labels and replace(self.labels, texts=self.labels.texts.take(rows))
        return Origins(self.lines[rows], self.line_word, labels)

    def label(self, row: int) -> str | None:
        return (self.labels.texts.at(row) or None) if self.labels else None


def find_labels(grid: Grid, columns: Iterable[tuple[str, int]]) -> Labels | None:
    """Of these names and indices, the first column with a new text on nearly every row."""
    for name, index in columns:
        if texts := grid.texts.get(index):
            distinct, firsts = np.count_nonzero(texts.counts()), texts.first_labels()
            if distinct >= _LEAST_DISTINCT_SHARE * len(grid) and not are_measurements(firsts):
                return Labels(name, texts)
    return None
