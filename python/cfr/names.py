"""Names for the inputs that are safe to use in Python, NumPy, SymPy and C."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Container, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from cfr import _core

# A list on disk, because importing SymPy to ask it would take longer than a whole fit.
_RESERVED_FILE = Path(__file__).parent / "export" / "reserved_names.txt"
_RESERVED_IN_C = re.compile(r"_[A-Z_]")


@cache
def _reserved() -> frozenset[str]:
    listed = re.sub(r"#.*", "", _RESERVED_FILE.read_text(encoding="ascii")).split()
    functions = ["div0", *(name for name, arity in _core.OPERATORS.items() if arity == 1)]
    return frozenset([*listed, *functions, *keyword.kwlist, *dir(builtins), *np.__all__])


def is_safe(name: str) -> bool:
    """Whether the name can stand for an input in every export."""
    return (
        name.isidentifier()
        # Python reads identifiers in NFKC form, so the micro sign and mu are one name to it.
        and unicodedata.is_normalized("NFKC", name)
        and name not in _reserved()
        and not _RESERVED_IN_C.match(name)
    )


def unused_name(stem: str, taken: Container[str]) -> str:
    """The first of stem, stem_, stem_2, stem_3, ... that is safe and not taken."""
    name, attempt = stem, 0
    while name in taken or not is_safe(name):
        attempt += 1
        name = f"{stem}_{attempt if attempt > 1 else ''}"
    return name


def safe_names(names: Sequence[str]) -> tuple[str, ...]:
    """A distinct, safe name for each of some distinct names. A safe name stays as it is."""
    taken = set(filter(is_safe, names))
    symbols = []
    for column, name in enumerate(names):
        symbols.append(name if is_safe(name) else unused_name(_stem(name, column), taken))
        taken.add(symbols[-1])
    return tuple(symbols)


def _stem(name: str, column: int) -> str:
    """An identifier that resembles the name."""
    normal = unicodedata.normalize("NFKC", name)
    spaced = "".join(char if f"a{char}".isidentifier() else "_" for char in normal)
    words = "_".join(filter(None, spaced.split("_")))
    if not words:
        return f"x{column}"
    return words if words.isidentifier() else f"x_{words}"
