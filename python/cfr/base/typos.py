"""Telling a slip of the pen from a new name."""

from collections.abc import Iterable

_INDEX = "_0123456789"


def closest(word: str, names: Iterable[str]) -> str | None:
    """The name to suggest for a word that is unknown, if any is like it."""
    from difflib import get_close_matches  # Only a mistake needs it.

    return next(iter(get_close_matches(word, names, n=1)), None)


def resembled(word: str, names: Iterable[str], shortest: int = 4) -> str | None:
    """A name for which the word is likely a slip: of case, of an index, or of one letter.

    An index that is added makes a new name, as x0 beside x. Names with fewer letters than
    `shortest` are all alike, so one letter is no slip there.
    """
    typed = word.casefold()
    for name in names:
        known = name.casefold()
        stem = known.rstrip(_INDEX)
        if typed == known:
            return name
        if stem == typed.rstrip(_INDEX):
            if stem != known:
                return name
        elif max(len(typed), len(known)) >= shortest and _is_one_edit(typed, known):
            return name
    return None


def _is_one_edit(a: str, b: str) -> bool:
    """Whether a letter is changed, added, dropped or swapped with the next."""
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    return a[1:] in (b[1:], b) or a == b[1:] or a == b[1::-1] + b[2:]
