"""Typed access to parsed JSON, which may hold anything. A misfit raises ValueError."""

from collections.abc import Mapping
from typing import Any

NUMBER = (int, float)


def field(record: object, key: str, *kinds: type, nesting: int = 0, optional: bool = False) -> Any:
    """`record[key]`: a value of one of the kinds, or lists of them, nested `nesting` deep.

    An optional field that is null or absent gives None.
    """
    if not isinstance(record, Mapping):
        raise ValueError(f"an object with {key!r} is missing")
    value = record.get(key)
    if value is None and not optional:
        raise ValueError(f"{key!r} is missing")
    if value is not None and not _fits(value, kinds, nesting):
        raise ValueError(f"{key!r} holds the wrong kind of value")
    return value


def _fits(value: object, kinds: tuple[type, ...], nesting: int) -> bool:
    if nesting == 0:
        return type(value) in kinds  # exactly, since to isinstance true is an int
    return isinstance(value, list) and all(_fits(item, kinds, nesting - 1) for item in value)
