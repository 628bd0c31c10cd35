"""Data passed from Python: lists, arrays, and frames of any library."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cfr.base.typing import Floats
from cfr.base.wording import counted, listed
from cfr.data import checks
from cfr.data.dataset import Dataset
from cfr.data.floats import FLOAT64, as_floats, check_finite
from cfr.data.frames import frame_of, in_row_order, labelled, labels_of
from cfr.data.labels import by_label, default_names, selects
from cfr.data.roles import ROLES
from cfr.errors import InputError


def as_dataset(X: Any, y: Any, *, names: Sequence[str] | None = None, **per_row: Any) -> Dataset:
    """Check array-likes and wrap them, without copying what is already float64.

    `names` names the columns of X. If a frame has all these names, they select its columns. Rows
    that have labels are paired by them. `per_row` has the values of any of the `ROLES`.
    """
    X, y, *ordered = in_row_order(X=X, y=y, **per_row)
    labels = labels_of(X, "X")
    if names is not None:
        names = (names,) if isinstance(names, str) else tuple(map(str, names))
        if labels and frame_of(X, "X") is not None and selects(names, labels):
            X = as_inputs(X, names)
    inputs = as_floats(X, "X")
    if inputs.ndim == 1:
        inputs = inputs[:, np.newaxis]
    if inputs.ndim != 2 or inputs.shape[1] == 0:
        raise InputError(f"X has shape {inputs.shape}; give rows by one or more columns")
    rows, columns = inputs.shape
    checks.check_width(columns, "X")
    checks.check_length(rows, "X")

    names = tuple(labels or default_names(columns)) if names is None else tuple(names)
    if len(names) != columns or not all(name.strip() for name in names):
        raise InputError(
            f"X has {counted(columns, 'column')} but the names are {listed(names) or 'none'}; "
            "give each column one name"
        )
    checks.check_distinct(names, "X")
    check_finite(inputs, "X", names)

    target = (labels_of(y, "y") or ("y",))[0]
    y = _as_column(y, "y", rows)
    given = zip(per_row, ordered, strict=True)
    checked = {key: _as_role(values, key, rows) for key, values in given if values is not None}
    return Dataset(inputs, y, names, target, origins=None, **checked)


def dataset_over(
    names: Sequence[str], used: Iterable[int], X: Any, y: Any, **per_row: Any
) -> Dataset:
    """Rows for a model with these inputs, of which it reads those in `used`."""
    X, y, *ordered = in_row_order(X=X, y=y, **per_row)
    per_row = dict(zip(per_row, ordered, strict=True))
    return as_dataset(as_inputs(X, names, used), y, names=names, **per_row)


def as_array(data: Any, source: str) -> Floats:
    """Finite numbers of any shape. `source` names them in messages."""
    array = as_floats(data, source)
    check_finite(array, source)
    return array


def as_inputs(X: Any, names: Sequence[str], used: Iterable[int] | None = None) -> Floats:
    """X as rows by `names`, for prediction. NaN and infinity pass through.

    A frame, or a series that is one row, is matched by label and needs only the inputs whose
    indices are in `used`; the others are filled with zeros. Other one-dimensional X is a column if
    there is one input, else a row.
    """
    if type(X) is np.ndarray and X.dtype is FLOAT64 and X.ndim == 2 and X.shape[1] == len(names):
        return X if X.flags.aligned else X.copy()

    if (found := labelled(X, "X")) is not None:
        matched = by_label(found, names, range(len(names)) if used is None else list(used))
        if matched is not None:
            return matched
    inputs = as_floats(X if found is None else found, "X")
    if inputs.ndim < 2:
        inputs = inputs.reshape(-1, 1) if len(names) == 1 else inputs.reshape(1, inputs.size)
    if inputs.ndim != 2 or inputs.shape[1] != len(names):
        raise InputError(
            f"X has shape {np.shape(X)} but the model has {counted(len(names), 'input')}; "
            f"give a column for each of {listed(names)}"
        )
    return inputs


def _as_role(data: Any, key: str, rows: int) -> Floats:
    role, values = ROLES[key], as_floats(data, key)
    if role.takes_scalar and values.ndim == 0:
        values = np.full(rows, values)
    values = _as_column(values, key, rows)
    role.check(values, key, lambda row: f"{key}[{row}]")
    return values


def _as_column(data: Any, source: str, rows: int) -> Floats:
    column = as_floats(data, source)
    if column.shape not in ((rows,), (rows, 1)):
        raise InputError(
            f"{source} has shape {column.shape} but X has {counted(rows, 'row')}; "
            "give one value per row"
        )
    column = column.reshape(rows)
    check_finite(column, source)
    return column
