"""Reading a formula, in infix form or as prefix tokens. Nothing of the text is executed."""

import difflib
import math
import re
import string
from itertools import chain, count, islice
from typing import NamedTuple, NoReturn

from cfr import _core
from cfr.data.wording import quoted
from cfr.errors import InputError

MAX_NESTING = 200

_LETTERS = "xyzabcdfghijklmnopqrstuvw"  # e is Euler's number
_CONSTANTS = {"pi": math.pi, "e": math.e}
_FUNCTIONS = {name: name for name, arity in _core.OPERATORS.items() if arity} | {
    "ln": "log",
    "subtract": "sub",
    "multiply": "mul",
    "divide": "div",
    "power": "pow",
    "negative": "neg",
    "absolute": "abs",
    "fabs": "abs",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
}
_SUM, _PRODUCT, _POWER = 1, 2, 3
_SIGNS = {
    "+": ("add", _SUM),
    "-": ("sub", _SUM),
    "*": ("mul", _PRODUCT),
    "/": ("div", _PRODUCT),
    "^": ("pow", _POWER),
    "**": ("pow", _POWER),
}
_TYPOGRAPHY = str.maketrans("−·×", "-**")
_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
# No longer names, so that a mistyped function or a missing * can't pass for an input.
_INPUT = re.compile(r"[A-Za-z]_?\d*")
_TOKEN = re.compile(rf"(?:np\.)?({_NUMBER.pattern}|\w+|\*\*|\S)")


class Formula(NamedTuple):
    expression: _core.Expression
    names: tuple[str, ...]


def parse_formula(text: str, least_inputs: int = 1) -> Formula:
    """Read `x^2 + 1` or `add pow x 2 1`. The inputs are ordered x, y, z, a, b, ...

    If the text has fewer than `least_inputs`, the first free names make up the number.
    """
    reader = _Reader(text)
    reader.read()
    free = chain(_LETTERS, (f"x{number}" for number in count(1)))
    missing = max(0, least_inputs - len(reader.inputs))
    unused = islice((name for name in free if name not in reader.inputs), missing)
    names = sorted([*reader.inputs, *unused], key=_place)
    columns = [names.index(name) for name in reader.inputs]
    nodes = [
        (kind, columns[int(number)] if kind == "variable" else number)
        for kind, number in reader.nodes
    ]
    return Formula(_core.Expression(nodes), tuple(names))


def _place(name: str) -> tuple[int, int, str]:
    return (_LETTERS + string.ascii_letters).index(name[0]), len(name), name


class _Reader:
    """Turns tokens into postfix nodes, in which inputs are numbered as they first appear."""

    def __init__(self, text: str) -> None:
        self.text = text.strip()
        self.tokens = list(_TOKEN.finditer(self.text.translate(_TYPOGRAPHY)))
        self.at = 0
        self.nodes: list[tuple[str, float]] = []
        self.inputs: dict[str, int] = {}

    def read(self) -> None:
        if self._word in _FUNCTIONS and "(" not in self.text:
            self._prefix(0)
            problem = "the prefix tokens before it are a whole expression already"
        else:
            self._infix(0)
            problem = "no bracket is open" if self._word == ")" else "expected a sign such as *"
        if self._word:
            self._refuse(problem)

    def _prefix(self, nesting: int) -> None:
        self._check(nesting)
        operator = "neg" if self._word == "-" else _FUNCTIONS.get(self._word)
        if operator is None:
            self._leaf()
            return
        self.at += 1
        for _ in range(_core.OPERATORS[operator]):
            self._prefix(nesting + 1)
        self.nodes.append((operator, 0))

    def _infix(self, nesting: int, binding: int = 0) -> None:
        """An operand, and all that follows it with signs that bind more tightly than `binding`."""
        self._check(nesting)
        if self._skip("("):
            self._infix(nesting + 1)
            self._expect(")")
        elif self._skip("+"):
            self._infix(nesting + 1, _PRODUCT)
        elif self._skip("-"):
            self._infix(nesting + 1, _PRODUCT)
            self.nodes.append(("neg", 0))
        elif function := _FUNCTIONS.get(self._word):
            self.at += 1
            for mark in "(,"[: _core.OPERATORS[function]]:
                self._expect(mark)
                self._infix(nesting + 1)
            self._expect(")")
            self.nodes.append((function, 0))
        else:
            self._leaf()
        while self._word in _SIGNS and _SIGNS[self._word][1] > binding:
            operator, level = _SIGNS[self._word]
            self.at += 1
            if level == _POWER:  # which groups to the right
                self._infix(nesting + 1, _PRODUCT)
            else:
                self._infix(nesting, level)
            self.nodes.append((operator, 0))

    def _leaf(self) -> None:
        word = self._word
        if word in _CONSTANTS:
            self.nodes.append(("constant", _CONSTANTS[word]))
        elif _NUMBER.fullmatch(word):
            if math.isinf(float(word)):
                self._refuse("the number is too large")
            self.nodes.append(("constant", float(word)))
        elif _INPUT.fullmatch(word):
            self.nodes.append(("variable", self.inputs.setdefault(word, len(self.inputs))))
        elif word.isidentifier():
            close = difflib.get_close_matches(word, _FUNCTIONS, n=1)
            guess = f" (is it {close[0]}?)" if close else ""
            self._refuse(f"unknown name{guess}; an input is one letter, with or without a number")
        else:
            self._refuse("expected a number, an input or a function")
        self.at += 1

    @property
    def _word(self) -> str:
        """The next token, or nothing at the end."""
        return self.tokens[self.at][1] if self.at < len(self.tokens) else ""

    def _skip(self, mark: str) -> bool:
        is_next = self._word == mark
        self.at += is_next
        return is_next

    def _expect(self, mark: str) -> None:
        if not self._skip(mark):
            self._refuse(f"expected {mark!r}")

    def _check(self, nesting: int) -> None:
        if nesting > MAX_NESTING:
            self._refuse(f"it is nested more than {MAX_NESTING} deep")

    def _refuse(self, problem: str) -> NoReturn:
        place = "its end"
        if self._word:
            start = self.tokens[self.at].start()
            place = f"character {start + 1}, {quoted(self.text[start:])}"
        raise InputError(f"can't read the formula at {place}: {problem}")
