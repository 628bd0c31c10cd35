"""The numbers that a search sees."""

from dataclasses import dataclass, replace
from typing import Any

from cfr.base.typing import Floats
from cfr.data.grid import Rows
from cfr.data.origins import Origins
from cfr.data.roles import PerRow


@dataclass(frozen=True, eq=False)
class Dataset(PerRow[Floats]):
    """Finite float64 data. The arrays may be the caller's own, with any strides: only read them."""

    X: Floats
    y: Floats
    names: tuple[str, ...]
    target: str
    origins: Origins | None = None
    """Of rows that were read from a file."""

    def take(self, rows: Rows) -> Dataset:
        per_row: dict[str, Any] = {key: values[rows] for key, values in self.per_row.items()}
        origins = self.origins and self.origins.take(rows)
        return replace(self, X=self.X[rows], y=self.y[rows], origins=origins, **per_row)

    def copy(self) -> Dataset:
        per_row: dict[str, Any] = {key: values.copy() for key, values in self.per_row.items()}
        X, y = self.X.copy(), self.y.copy()
        return Dataset(X, y, self.names, self.target, self.origins, **per_row)

    def counted_rows(self) -> Dataset:
        """Without those of weight 0."""
        return self if self.weights is None or self.weights.all() else self.take(self.weights > 0)
