"""Pieces of messages, which must stay on one short line whatever a file holds."""

from collections.abc import Sequence

_LONGEST_TEXT = 60
_LONGEST_LIST = 20


def quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "...")


def listed(names: Sequence[str]) -> str:
    return shortened([quoted(name) for name in names])


def shortened(items: Sequence[object]) -> str:
    shown = ", ".join(map(str, items[:_LONGEST_LIST]))
    hidden = len(items) - _LONGEST_LIST
    return f"{shown} and {hidden:,} more" if hidden > 0 else shown


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
