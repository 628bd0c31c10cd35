"""The rules that data must meet, whether it came from a file or from arrays."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from cfr.base.typing import Floats
from cfr.base.wording import counted, listed
from cfr.errors import InputError

MAX_COLUMNS = 10_000
MIN_ROWS = 2


def check_width(columns: int, source: str) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{source} has {columns:,} columns and the limit is {MAX_COLUMNS:,}; "
            "give one row per observation and one column per variable"
        )


def check_length(rows: int, source: str, least: int = MIN_ROWS) -> None:
    if rows < least:
        raise InputError(f"{source} has too few rows ({rows}); give at least {least}")


def check_distinct(names: Sequence[str], source: str) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"{source} has duplicate column names ({listed(repeated)}); give each its own name"
        )


def check_weights(weights: Floats, source: str, locate: Callable[[int], str]) -> None:
    """`locate` says where a row is, in the user's terms."""
    _refuse_any(weights < 0, weights, locate, "a negative weight", "weights must be 0 or more")
    if not weights.any():
        raise InputError(f"{source}: all weights are zero; give some rows a positive weight")


def check_uncertainties(dy: Floats, locate: Callable[[int], str]) -> None:
    _refuse_any(dy <= 0, dy, locate, "not a valid uncertainty", "dy must be above 0")


def _refuse_any(
    wrong: NDArray[np.bool_], values: Floats, locate: Callable[[int], str], fault: str, rule: str
) -> None:
    if wrong.any():
        row, others = int(wrong.argmax()), int(wrong.sum()) - 1
        also = f" (as in {counted(others, 'other row')})" if others else ""
        raise InputError(f"{locate(row)}: {values[row]:g} is {fault}{also}; {rule}")
