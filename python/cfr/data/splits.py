"""Dividing rows into those to train on and those to test on: by a share, by ranges or in folds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cfr.base.wording import counted
from cfr.data.checks import MIN_ROWS
from cfr.data.dataset import Dataset
from cfr.errors import InputError

Indices = NDArray[np.intp]
Ends = tuple[int, int]
"""The first and the last row of a range."""

_NO_ROW = np.iinfo(np.intp).max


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
    train, test = hold_out(dataset, np.random.default_rng(seed).permutation(rows)[training_rows:])
    for label, part in (("training", train), ("test", test)):
        if part.weights is not None and not part.weights.any():
            raise InputError(f"all {label} rows have weight zero; change --test-fraction or --seed")
    return train, test


def hold_out(data: Dataset, rows: Indices) -> tuple[Dataset, Dataset]:
    """The other rows, and these. Both parts keep the rows' order."""
    is_test = np.zeros(len(data.y), dtype=bool)
    is_test[rows] = True
    return data.take(~is_test), data.take(is_test)


def split_by_ranges(
    data: Dataset, train: Ends | None, test: Ends | None
) -> tuple[Dataset, Dataset | None]:
    """By default the test rows follow the training rows, and the training rows are all others."""
    rows = len(data.y)
    last_trained = train[1] if train else rows
    is_test = _mask("--test", test, rows) if test else np.arange(rows) > last_trained
    is_training = _mask("--train", train, rows) if train else ~is_test
    if shared := int((is_training & is_test).sum()):
        raise InputError(f"--train and --test share {counted(shared, 'row')}; keep them apart")
    if (count := int(is_training.sum())) < MIN_ROWS:
        flag = "--train" if train else "--test"
        raise InputError(
            f"{flag} leaves {counted(count, 'row')} for training, which needs {MIN_ROWS}; change it"
        )
    tested = data.take(is_test) if is_test.any() else None
    if tested and tested.weights is not None and not tested.weights.any():
        raise InputError("all test rows have weight zero; change --train or --test")
    return data.take(is_training), tested


def _mask(flag: str, ends: Ends, rows: int) -> NDArray[np.bool_]:
    first, last = ends
    if first > last:
        raise InputError(f"{flag} {first}:{last} ends before it starts; give FIRST:LAST")
    if last >= rows:
        raise InputError(
            f"{flag} {first}:{last} goes past the last row; the data has rows 0:{rows - 1}"
        )
    mask = np.zeros(rows, dtype=bool)
    mask[first : last + 1] = True
    return mask


@dataclass(frozen=True)
class Folds:
    """The rows that each fold leaves out, in one table, since there may be millions of folds."""

    table: Indices
    """A line for each, in rising order. A smaller fold's ends in `_NO_ROW`."""

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, index: int) -> Indices:
        line: Indices = self.table[index]
        return line.compress(line != _NO_ROW)


def folds(data: Dataset, count: int | None, seed: int, label: str) -> Folds:
    """In the order of their first rows. None has a row of weight 0.

    Without a count there is one for each row. `label` names the option that asks for them.
    """
    rows = np.arange(len(data.y)) if data.weights is None else np.flatnonzero(data.weights)
    count = count or len(rows)
    if len(rows) <= MIN_ROWS:
        raise InputError(f"{label} needs more than {MIN_ROWS} rows")
    if count > len(rows):
        raise InputError(f"{label} is above the {len(rows):,} rows; lower it")
    size, larger = divmod(len(rows), count)
    if len(rows) - size - bool(larger) < MIN_ROWS:
        raise InputError(f"{label} leaves fewer than {MIN_ROWS} rows to fit; raise it")
    if count == len(rows):
        return Folds(rows[:, None])
    table = np.full((count, size + 1), _NO_ROW)
    is_filled = np.ones(table.shape, dtype=bool)
    is_filled[larger:, -1] = False
    table[is_filled] = np.random.default_rng(seed).permutation(rows)
    table.sort()
    return Folds(table[table[:, 0].argsort()])
