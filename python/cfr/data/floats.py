"""Any array-like as float64 numbers, or a message that says which cell is no number."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cfr.base.typing import Floats
from cfr.base.wording import counted, quoted
from cfr.data.frames import labelled, labels_of, values_of
from cfr.errors import InputError

FLOAT64 = np.dtype(np.float64)


def as_floats(data: Any, source: str) -> Floats:
    if type(data) is np.ndarray and data.dtype is FLOAT64 and data.flags.aligned:
        return data
    # The mask is looked up by name since importing numpy.ma would slow every start.
    if isinstance(data, np.ndarray) and hasattr(data, "mask") and np.ma.is_masked(data):
        raise InputError(f"{source} has masked values; drop those rows or fill them in")
    found = labelled(data, source)
    values = data if found is None else values_of(found, source)
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{source} has rows of different lengths; make them equal") from None
    if array.dtype.kind not in "biuf":
        # Lists that mix numbers with text would otherwise be all text.
        _check_real(
            np.asarray(values, dtype=object) if array.dtype.kind in "US" else array,
            source,
            labels_of(data, source),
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
    if isinstance(
        value, str | bytes | complex | np.complexfloating | np.datetime64 | np.timedelta64
    ):
        return False
    try:
        float(value)
    except TypeError, ValueError, OverflowError:
        return False
    return True


def check_finite(values: Floats, source: str, names: Sequence[str] | None = None) -> None:
    finite = np.isfinite(values)
    if np.count_nonzero(finite) < finite.size:  # For a few values, all() takes twice as long.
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
