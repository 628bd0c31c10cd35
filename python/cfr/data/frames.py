"""Frames and series of any library, read through narwhals, and the labels that they carry."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cfr.errors import InputError

if TYPE_CHECKING:
    import narwhals as nw

type Labelled = nw.DataFrame[Any] | nw.Series[Any]

_PLAIN = (np.ndarray, np.generic, list, tuple, range, int, float, type(None))


def labelled(data: Any, source: str) -> Labelled | None:
    """A frame or a series in narwhals' terms, and None for anything else."""
    if isinstance(data, _PLAIN):
        return None
    import narwhals as nw  # Arrays needn't wait for it.

    if isinstance(data, nw.DataFrame | nw.Series):
        return data
    try:
        found = nw.from_native(data, pass_through=True, allow_series=True)
        if isinstance(found, nw.DataFrame | nw.Series):
            return found
        if isinstance(found, nw.LazyFrame):
            raise InputError(f"{source} is a lazy frame; collect its rows first")
        if not hasattr(data, "columns"):
            return None
        if hasattr(data, "__arrow_c_stream__"):  # As a RecordBatch has
            return nw.from_arrow(data, backend="pyarrow")
    except nw.exceptions.DuplicateError as error:
        repeated = " ".join(str(error).splitlines()[1:4])
        raise InputError(
            f"{source} has duplicate column names {repeated}; give each its own name"
        ) from None
    raise InputError(
        f"{source} is a {type(data).__name__}, whose labels can't be read; "
        "give an array, or a frame of pandas, polars or pyarrow"
    )


def frame_of(data: Any, source: str) -> nw.DataFrame[Any] | None:
    found: Any = labelled(data, source)
    return found if hasattr(found, "columns") else None


def labels_of(data: Any, source: str) -> tuple[str, ...] | None:
    """A frame's or series' labels, unless they are only the 0, 1, ... that pandas makes up."""
    if (frame := frame_of(data, source)) is not None:
        labels = tuple(map(str, frame.columns))
        return None if are_positions(labels) else labels
    name = getattr(data, "name", None)
    return (name,) if isinstance(name, str) and name else None


def are_positions(labels: Sequence[str]) -> bool:
    return all(label == str(position) for position, label in enumerate(labels))


def values_of(data: Labelled, source: str) -> NDArray[Any]:
    """Numbers as floats, with NaN for a missing one. Anything else stays as it is."""
    import narwhals as nw

    if isinstance(data, nw.DataFrame):
        if all(dtype == nw.Float64 for dtype in data.schema.values()):
            return data.to_numpy()
        # Column by column, since a library would find one type for dates and numbers.
        columns = [values_of(each, f"{source}[{each.name!r}]") for each in data.iter_columns()]
        return np.array(columns, dtype=np.result_type(*{each.dtype for each in columns})).T
    dtype = data.dtype
    if dtype == nw.Float64:
        return data.to_numpy()
    if dtype.is_temporal():
        raise InputError(
            f"{source} holds dates or times; convert them to numbers, such as days since a start"
        )
    if dtype.is_nested():
        raise InputError(f"{source} holds several values in a cell; give each its own column")
    if dtype.is_numeric() or dtype == nw.Boolean:
        data = data.cast(nw.Float64)
    return data.to_numpy()


def index_of(data: Any, source: str) -> Any:
    """The labels of the rows, which only pandas and its like have. Otherwise None."""
    if (found := labelled(data, source)) is None:
        return None
    import narwhals as nw

    return nw.maybe_get_index(found)


def in_row_order(**given: Any) -> list[Any]:
    """The arguments, each with its rows in the order of the first one that labels its rows."""
    if all(isinstance(data, _PLAIN) for data in given.values()):
        return list(given.values())
    ordered, first, order = [], "", None
    for source, data in given.items():
        index = index_of(data, source)
        if order is None:
            first, order = source, index
        # A wrong number of rows has a message of its own.
        elif index is not None and len(index) == len(order) and not index.equals(order):
            data = reordered(data, source, order, f"those of {first}")
        ordered.append(data)
    return ordered


def reordered(data: Any, source: str, order: Any, whose: str) -> Any:
    """Data that has an index, with its rows in the order of these labels."""
    rows = index_of(data, source).get_indexer_for(order)
    if not np.array_equal(np.sort(rows), np.arange(len(data))) or len(rows) != len(order):
        raise InputError(
            f"the rows of {source} can't be matched to {whose}, since their labels differ or "
            f"repeat; give them the same index, or match by position with {source}.to_numpy()"
        )
    found: Any = labelled(data, source)
    return found[rows].to_native()
