"""The rules that data must meet, whether it came from a file or from arrays."""

from collections import Counter
from collections.abc import Sequence

from cfr.base.wording import listed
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
    if len(set(names)) < len(names):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        raise InputError(
            f"{source} has duplicate column names ({listed(repeated)}); give each its own name"
        )
