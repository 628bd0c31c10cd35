"""A function without data, whose inputs are letters."""

import re
import string
from itertools import chain, count, islice

from cfr import _core
from cfr.expression.nodes import renumbered
from cfr.expression.parsing.reader import MAX_NESTING, Reader
from cfr.expression.parsing.vocabulary import CALLABLE, CONSTANTS, FUNCTIONS, function_hint

_LETTERS = "xyzabcdfghijklmnopqrstuvw"  # e is Euler's number
# No longer names, so that a mistyped function or a missing * can't pass for an input.
_INPUT = re.compile(r"[A-Za-z]_?\d*")


def parse_formula(text: str, least_inputs: int = 1) -> tuple[_core.Expression, tuple[str, ...]]:
    """Read `x^2 + 1` or `add pow x 2 1`. The inputs are ordered x, y, z, a, b, ...

    If the text has fewer than `least_inputs`, the first free names make up the number.
    """
    reader = _LetterReader(text)
    reader.read()
    free = chain(_LETTERS, (f"x{number}" for number in count(1)))
    missing = max(0, least_inputs - len(reader.inputs))
    unused = islice((name for name in free if name not in reader.inputs), missing)
    names = sorted([*reader.inputs, *unused], key=_place)
    columns = {old: names.index(name) for name, old in reader.inputs.items()}
    return _core.Expression(renumbered(reader.nodes, columns)), tuple(names)


def _place(name: str) -> tuple[int, int, str]:
    return (_LETTERS + string.ascii_letters).index(name[0]), len(name), name


class _LetterReader(Reader):
    """The inputs are numbered as they first appear."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.inputs: dict[str, int] = {}

    def read(self) -> None:
        if self._word not in FUNCTIONS or "(" in self.text:
            self._whole_infix()
            return
        self._prefix(0)
        if self._word:
            self._refuse("the prefix tokens before it are a whole expression already")

    def _prefix(self, nesting: int) -> None:
        if nesting > MAX_NESTING:
            self._refuse_nesting()
        word = self._word
        if operator := "neg" if word == "-" else FUNCTIONS.get(word):
            self.at += 1
            for _ in range(_core.OPERATORS[operator]):
                self._prefix(nesting + 1)
            self.nodes.append((operator, 0))
        elif word.isidentifier():
            self._name(word, nesting)
        else:
            self._number(word)

    def _name(self, word: str, nesting: int) -> None:
        if word in CALLABLE:
            self._refuse(f"{word} needs brackets, so write the formula in infix form")
        elif word in CONSTANTS:
            self._leaf("constant", CONSTANTS[word])
        elif _INPUT.fullmatch(word):
            self._leaf("variable", self.inputs.setdefault(word, len(self.inputs)))
        else:
            self._refuse(
                f"unknown name{function_hint(word)}; "
                "an input is one letter, with or without a number"
            )
