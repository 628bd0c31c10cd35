"""Finding a model's inputs among the labels of a frame or a series."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cfr.base.typing import Floats
from cfr.base.wording import listed, quoted
from cfr.data import checks
from cfr.data.floats import as_floats
from cfr.data.frames import Labelled, are_positions, frame_of, index_of
from cfr.errors import InputError
from cfr.expression.names import match_labels


def default_names(columns: int) -> tuple[str, ...]:
    return tuple(f"x{index}" for index in range(columns))


def selects(names: Sequence[str], labels: Sequence[str]) -> bool:
    """Whether names that come with a frame choose among its columns, or else rename them."""
    found = _positions(names, labels)
    if len(found) == len(set(names)):
        return True
    if moved := [name for at, name in enumerate(names) if found.get(name, at) != at]:
        absent = [name for name in names if name not in found]
        raise InputError(
            f"X has {listed(moved)} but lacks {listed(absent)}, so the names neither choose nor "
            "rename its columns; give names that it has, or rename its columns first"
        )
    return False


def by_label(data: Labelled, names: Sequence[str], used: Sequence[int]) -> Floats | None:
    """Rows by `names`. None if the labels say nothing, so that the order counts."""
    frame = frame_of(data, "X")
    if frame is None:
        return _from_series(data, names, used)
    keys = frame.columns
    labels = tuple(map(str, keys))
    return _gathered(labels, lambda at: frame.get_column(keys[at]), len(frame), names, used)


def _from_series(series: Any, names: Sequence[str], used: Sequence[int]) -> Floats | None:
    """A series is a row, whose labels are its index, or a column, whose label is its name."""
    name, labels = (str(series.name),), _row_labels(series, names)
    in_row, in_column = _positions(names, labels), _positions(names, name)
    is_column = bool(in_column) or (len(names) == 1 and are_positions(labels))
    if in_row and is_column and len(series) > 1:
        needed = {names[index] for index in used}
        if needed <= in_row.keys() and needed <= set(in_column or names):
            raise InputError(
                "X is a series that could be one row or one column; "
                "give X.to_frame().T for a row, or X.to_frame() for a column"
            )
    if in_column and not in_row:
        return _gathered(name, lambda _: series, len(series), names, used)
    if not labels or (len(names) == 1 and not in_row):
        return None
    return _gathered(labels, lambda at: series[at : at + 1], 1, names, used)


def _row_labels(series: Any, names: Sequence[str]) -> tuple[str, ...]:
    """Its index as text, if it could be a row. That would be slow for a long column."""
    index = index_of(series, "X")
    if index is None or len(index) > 2 * checks.MAX_COLUMNS:
        return ()
    if len(names) == 1 and index.dtype.kind in "iufM" and not names[0].lstrip("-")[:1].isdigit():
        return ()
    return tuple(map(str, index))


def _gathered(
    labels: Sequence[str],
    column_at: Callable[[int], Any],
    rows: int,
    names: Sequence[str],
    used: Sequence[int],
) -> Floats | None:
    found = _positions(names, labels)
    if not found and (are_positions(labels) or _are_default(names)):
        # Counted from 1 or with gaps, such labels may or may not be the model's 0, 1, ...
        if are_positions(labels) or set(labels).isdisjoint(map(str, range(len(names)))):
            return None
        raise InputError(
            f"X has the columns {listed(labels)}, and the model's are numbered from 0 to "
            f"{len(names) - 1}; give just those, or X.to_numpy() to match by position"
        )
    if absent := [names[index] for index in used if names[index] not in found]:
        raise InputError(f"X needs the columns {listed(absent)} but has only {listed(labels)}")
    wanted = {labels[found[names[index]]] for index in used}
    checks.check_distinct([label for label in labels if label in wanted], "X")
    inputs = np.zeros((rows, len(names)), order="F")
    for index in used:
        at = found[names[index]]
        inputs[:, index] = as_floats(column_at(at), f"X[{quoted(labels[at])}]")
    return inputs


def _positions(names: Sequence[str], labels: Sequence[str]) -> dict[str, int]:
    """Where each name is among the labels, for those that are there."""
    position = {label: at for at, label in enumerate(labels)}
    numbers = list(map(str, range(len(names))))
    # A fit names the columns 0, 1, ... of a frame x0, x1, ...
    if position.keys() == set(numbers) and not are_positions(labels) and _are_default(names):
        return {name: position[number] for name, number in zip(names, numbers, strict=True)}
    return {name: position[label] for name, label in match_labels(names, labels).items()}


def _are_default(names: Sequence[str]) -> bool:
    return tuple(names) == default_names(len(names))
