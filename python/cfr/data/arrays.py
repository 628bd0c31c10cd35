"""Data passed from Python: lists, arrays, and frames of any library."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cfr.data import checks
from cfr.data.checks import Floats
from cfr.data.dataset import Dataset
from cfr.data.wording import counted, listed, quoted
from cfr.errors import InputError
from cfr.names import match_labels

_FLOAT64 = np.dtype(np.float64)


def as_dataset(
    X: Any, y: Any, weights: Any = None, dy: Any = None, names: Sequence[str] | None = None
) -> Dataset:
    """Check array-likes and wrap them, without copying what is already float64.

    `names` names the columns of X. If a frame has all these names, they select its columns.
    """
    labels = labels_of(X)
    if names is not None:
        names = (names,) if isinstance(names, str) else tuple(map(str, names))
        if labels and set(names) <= set(match_labels(names, labels)):
            X = as_inputs(X, names)
    inputs = _as_floats(X, "X")
    if inputs.ndim == 1:
        inputs = inputs[:, np.newaxis]
    if inputs.ndim != 2 or inputs.shape[1] == 0:
        raise InputError(f"X has shape {inputs.shape}; give rows by one or more columns")
    rows, columns = inputs.shape
    checks.check_width(columns, "X")
    checks.check_length(rows, "X")

    names = tuple(labels or _default_names(columns)) if names is None else tuple(names)
    if len(names) != columns or not all(name.strip() for name in names):
        raise InputError(
            f"X has {counted(columns, 'column')} but the names are {listed(names) or 'none'}; "
            "give each column one name"
        )
    checks.check_distinct(names, "X")
    _check_finite(inputs, "X", names)

    target = (labels_of(y) or ("y",))[0]
    y = _as_column(y, "y", rows)
    if weights is not None:
        weights = _as_column(weights, "weights", rows)
        checks.check_weights(weights, "weights", "weights[{}]".format)
    if dy is not None:
        dy = _as_floats(dy, "dy")
        dy = _as_column(np.full(rows, dy) if dy.ndim == 0 else dy, "dy", rows)
        checks.check_uncertainties(dy, "dy[{}]".format)
    return Dataset(inputs, y, weights, dy, names, target)


def as_array(data: Any, source: str) -> Floats:
    """Finite numbers of any shape. `source` names them in messages."""
    array = _as_floats(data, source)
    _check_finite(array, source)
    return array


def as_inputs(X: Any, names: Sequence[str], used: Iterable[int] | None = None) -> Floats:
    """X as rows by `names`, for prediction. NaN and infinity pass through.

    A frame is matched by name and needs only the inputs whose indices are in `used`; the others
    are filled with zeros. One-dimensional X is a column if there is one input, else a row.
    """
    if type(X) is np.ndarray and X.dtype is _FLOAT64 and X.ndim == 2 and X.shape[1] == len(names):
        return X if X.flags.aligned else X.copy()

    labels = labels_of(X) if hasattr(X, "columns") else None
    # A model of unnamed columns has nothing to match, unless the frame uses its x0, x1, ...
    if labels and (tuple(names) != _default_names(len(names)) or set(labels) & set(names)):
        return _match_frame(X, labels, names, range(len(names)) if used is None else list(used))
    inputs = _as_floats(X, "X")
    if inputs.ndim < 2:
        inputs = inputs.reshape(-1, 1) if len(names) == 1 else inputs.reshape(1, inputs.size)
    if inputs.ndim != 2 or inputs.shape[1] != len(names):
        raise InputError(
            f"X has shape {np.shape(X)} but the model has {counted(len(names), 'input')}; "
            f"give a column for each of {listed(names)}"
        )
    return inputs


def _match_frame(
    frame: Any, labels: Sequence[str], names: Sequence[str], used: Sequence[int]
) -> Floats:
    found = match_labels(names, labels)
    wanted = {found.get(names[index]) for index in used}
    checks.check_distinct([label for label in labels if label in wanted], "X")
    keys = dict(zip(labels, frame.columns, strict=True))
    if absent := [names[index] for index in used if names[index] not in found]:
        raise InputError(f"X needs the columns {listed(absent)} but has only {listed(labels)}")
    inputs = np.zeros((len(frame), len(names)), order="F")
    for index in used:
        label = found[names[index]]
        inputs[:, index] = _as_floats(frame[keys[label]], f"X[{quoted(label)}]")
    return inputs


def _default_names(columns: int) -> tuple[str, ...]:
    return tuple(f"x{index}" for index in range(columns))


def labels_of(data: Any) -> tuple[str, ...] | None:
    """A frame's or series' labels, unless they are only the 0, 1, ... that pandas makes up."""
    if hasattr(data, "columns"):
        labels = tuple(map(str, data.columns))
        return None if labels == tuple(map(str, range(len(labels)))) else labels
    name = getattr(data, "name", None)
    return (name,) if isinstance(name, str) and name else None


def _as_column(data: Any, source: str, rows: int) -> Floats:
    column = _as_floats(data, source)
    if column.shape not in ((rows,), (rows, 1)):
        raise InputError(
            f"{source} has shape {column.shape} but X has {counted(rows, 'row')}; "
            "give one value per row"
        )
    column = column.reshape(rows)
    _check_finite(column, source)
    return column


def _as_floats(data: Any, source: str) -> Floats:
    if type(data) is np.ndarray and data.dtype is _FLOAT64 and data.flags.aligned:
        return data
    # The mask is looked up by name since importing numpy.ma would slow every start.
    if isinstance(data, np.ndarray) and hasattr(data, "mask") and np.ma.is_masked(data):
        raise InputError(f"{source} has masked values; drop those rows or fill them in")
    try:
        array = np.asarray(data)
    except ValueError:
        raise InputError(f"{source} has rows of different lengths; make them equal") from None
    if array.dtype.kind not in "biuf":
        # Lists that mix numbers with text would otherwise be all text.
        _check_real(
            np.asarray(data, dtype=object) if array.dtype.kind in "US" else array,
            source,
            labels_of(data),
        )
    with np.errstate(over="ignore"):
        floats: Floats = np.require(array, np.float64, "A")
    return floats


def _check_real(array: np.ndarray[Any, Any], source: str, labels: Sequence[str] | None) -> None:
    if array.dtype != object or array.ndim == 0:
        kind = array.dtype if array.ndim else type(array.item()).__name__
        raise InputError(f"{source} holds {kind} data; give an array of real numbers")
    for position, value in enumerate(array.flat):
        if not _is_real(value):
            place = _place(source, np.unravel_index(position, array.shape), labels)
            raise InputError(
                f"{place} is {quoted(str(value))} ({type(value).__name__}), not a real number; "
                "convert it, or drop its row or column"
            )


def _is_real(value: Any) -> bool:
    if isinstance(value, str | bytes | complex | np.complexfloating):
        return False
    try:
        float(value)
    except (TypeError, ValueError, OverflowError):
        return False
    return True


def _check_finite(values: Floats, source: str, names: Sequence[str] | None = None) -> None:
    finite = np.isfinite(values)
    if not finite.all():
        index = np.unravel_index(finite.argmin(), values.shape)
        others = finite.size - int(finite.sum()) - 1
        also = f", with {counted(others, 'other value')} not finite" if others else ""
        raise InputError(
            f"{_place(source, index, names)} is {values[index]}{also}; "
            "drop such rows or fill them in"
        )


def _place(source: str, index: Sequence[Any], names: Sequence[str] | None) -> str:
    column = f" (column {quoted(names[index[1]])})" if names and len(index) == 2 else ""
    return f"{source}[{', '.join(map(str, index))}]{column}"
