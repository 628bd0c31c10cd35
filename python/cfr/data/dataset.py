"""The numbers that a search sees, and their division into training and test rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cfr.base.typing import Floats
from cfr.base.wording import counted
from cfr.data.checks import MIN_ROWS
from cfr.errors import InputError


@dataclass(frozen=True, eq=False)
class Dataset:
    """Finite float64 data. The arrays may be the caller's own, with any strides: only read them."""

    X: Floats
    y: Floats
    weights: Floats | None
    dy: Floats | None
    names: tuple[str, ...]
    target: str

    def take(self, rows: NDArray[Any] | list[int] | slice) -> "Dataset":
        """The rows chosen by indices, a mask or a slice."""
        return replace(
            self,
            X=self.X[rows],
            y=self.y[rows],
            weights=None if self.weights is None else self.weights[rows],
            dy=None if self.dy is None else self.dy[rows],
        )


def split(
    dataset: Dataset, test_fraction: float, seed: int | None
) -> tuple[Dataset, Dataset | None]:
    """Hold out rows by a seeded shuffle. Both parts keep the rows' order.

    The test part is None if the fraction comes to no rows.
    """
    if not 0 <= test_fraction < 1:
        raise InputError(f"--test-fraction must be at least 0 and below 1, not {test_fraction}")
    rows = len(dataset.y)
    training_rows = round((1 - test_fraction) * rows)
    if training_rows == rows:
        return dataset, None
    if training_rows < MIN_ROWS:
        raise InputError(
            f"--test-fraction {test_fraction:g} leaves {counted(training_rows, 'row')} of {rows:,} "
            f"for training, which needs {MIN_ROWS}; lower it"
        )
    is_training = np.zeros(rows, dtype=bool)
    is_training[np.random.default_rng(seed).permutation(rows)[:training_rows]] = True
    train, test = dataset.take(is_training), dataset.take(~is_training)
    for label, part in (("training", train), ("test", test)):
        if part.weights is not None and not part.weights.any():
            raise InputError(f"all {label} rows have weight zero; change --test-fraction or --seed")
    return train, test
