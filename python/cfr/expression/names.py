"""Names that are safe to use in Python, NumPy, SymPy, C and C++, and finding a typed name."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, count
from pathlib import Path

import numpy as np

from cfr import _core

# A list on disk, because importing SymPy to ask it would take longer than a whole fit.
_RESERVED_FILE = Path(__file__).with_name("reserved_names.txt")
# In the CSV files that we write, an apostrophe keeps a spreadsheet from running a name like -dG.
_MARKED_AS_TEXT = re.compile(r"'[-=+@]")
# The compiler's own names, and the constants of math.h in other precisions, such as M_PIl.
_RESERVED_IN_C = re.compile(r"_[A-Z_]|M_(E|([12]_)?(SQRT)?PI\w*|L(N|OG)\d+E?|SQRT\w+)(l|f|f\d+x?)$")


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
    return _first_unused(_variants(stem), taken)


def safe_names(names: Sequence[str]) -> tuple[str, ...]:
    """A distinct, safe name for each of some distinct names. A safe name stays as it is."""
    taken = set(filter(is_safe, names))
    variants = cache(_variants)  # Names with one stem go on from where the last of them ended.
    symbols = []
    for column, name in enumerate(names):
        symbol = name if is_safe(name) else _first_unused(variants(_stem(name, column)), taken)
        symbols.append(symbol)
        taken.add(symbol)
    return tuple(symbols)


def _variants(stem: str) -> Iterator[str]:
    return chain([stem, f"{stem}_"], (f"{stem}_{number}" for number in count(2)))


def _first_unused(variants: Iterator[str], taken: Container[str]) -> str:
    return next(name for name in variants if name not in taken and is_safe(name))


def normalised(name: str) -> str:
    """One form for spellings that look alike, such as the micro sign and mu."""
    return unicodedata.normalize("NFKC", name)


class Spellings:
    """Finds which of some names a word stands for.

    That is the name itself, else the one with that safe name (if `safe`), else the same up to
    Unicode normalisation.
    """

    def __init__(self, names: Iterable[str], safe: bool = True) -> None:
        self.names, self.safe = dict.fromkeys(names), safe

    def matches(self, word: str) -> list[str]:
        """Several if the word is ambiguous."""
        if word in self.names:
            return [word]
        if _MARKED_AS_TEXT.match(word) and word[1:] in self.names:
            return [word[1:]]
        normal = normalised(word)
        if word in self.symbols:
            return [self.symbols[word]]
        if normal in self._by_normal_form:
            return self._by_normal_form[normal]
        return [self.symbols[normal]] if normal in self.symbols else []

    def find(self, word: str) -> str | None:
        matches = self.matches(word)
        return matches[0] if len(matches) == 1 else None

    @cached_property
    def symbols(self) -> dict[str, str]:
        """The name behind each safe name. These take longer to find than a formula to read."""
        names = list(self.names) if self.safe else []
        return dict(zip(safe_names(names), names, strict=True))

    @cached_property
    def _by_normal_form(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.names:
            found.setdefault(normalised(name), []).append(name)
        return found


def match_labels(names: Sequence[str], labels: Sequence[str]) -> dict[str, str]:
    """The label that stands for each name, for those that have themselves or just one."""
    present = set(labels)
    exact = {name: name for name in names if name in present}
    if len(exact) == len(names):
        return exact
    spellings = Spellings(names)
    found: dict[str | None, list[str]] = {}
    for label in labels:
        found.setdefault(spellings.find(label), []).append(label)
    return {name: found[name][0] for name in names if len(found.get(name, ())) == 1} | exact


def _stem(name: str, column: int) -> str:
    """An identifier that resembles the name."""
    spaced = "".join(char if f"a{char}".isidentifier() else "_" for char in normalised(name))
    words = "_".join(filter(None, spaced.split("_")))
    if not words:
        return f"x{column}"
    return words if words.isidentifier() else f"x_{words}"
