"""Infix text to postfix nodes."""

import math
import re
from functools import cache
from itertools import islice
from typing import NoReturn

from cfr import _core
from cfr.base.wording import quoted
from cfr.errors import InputError
from cfr.expression.nodes import Nodes, substituted
from cfr.expression.parsing.vocabulary import CALLABLE, FUNCTIONS, REWRITES

MAX_CHARACTERS = 1_000_000
MAX_NESTING = 200
MAX_NODES = 50_000


_SIZE_LIMIT = f"the limit is {MAX_NODES:,} numbers, names and operators"
_SUM, _PRODUCT, _POWER = 1, 2, 3
_SIGNS = {
    "+": ("add", _SUM),
    "-": ("sub", _SUM),
    "*": ("mul", _PRODUCT),
    "/": ("div", _PRODUCT),
    "^": ("pow", _POWER),
    "**": ("pow", _POWER),
}
_TYPOGRAPHY = {"−": "-", "·": "*", "×": "*"}
_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
# With the accents that follow their letters in decomposed text, which \w leaves out.
_WORD = r"[\w\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\u3099\u309a]+"
_TOKEN = re.compile(rf"""(?:np\.)?({_NUMBER.pattern}|{_WORD}|\*\*|"[^"]+"|'[^']+'|`[^`]+`|\S)""")
QUOTES = "\"'`"


class Reader:
    """Turns tokens into postfix nodes. What a name means is for a subclass to say."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"the formula has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}"
            )
        self.text = text.strip()
        words = _TOKEN.findall(self.text)
        if not text.isascii():
            words = [_TYPOGRAPHY.get(word, word) for word in words]
        self.words: list[str] = [*words, "", ""]
        self.at = 0
        self.nodes: Nodes = []

    def _name(self, word: str, nesting: int) -> None:
        """Reads an operand that starts with a name."""
        raise NotImplementedError

    def _is_call(self) -> bool:
        """Whether a function's name here means the function."""
        return True

    def _whole_infix(self) -> None:
        self._infix(0)
        if self._word:
            self._refuse("no bracket is open" if self._word == ")" else "expected a sign such as *")

    def _infix(self, nesting: int, binding: int = 0) -> None:
        """An operand, and all that follows it with signs that bind more tightly than `binding`."""
        if nesting > MAX_NESTING:
            self._refuse_nesting()
        word = self.words[self.at]
        if word == "(":
            self.at += 1
            self._infix(nesting + 1)
            self._expect(")")
        elif word in ("+", "-"):
            self.at += 1
            self._infix(nesting + 1, _PRODUCT)
            if word == "-":
                self.nodes.append(("neg", 0))
        elif word in CALLABLE and self._is_call():
            self._call(word, nesting)
        elif word.isidentifier() or (len(word) > 2 and word[0] in QUOTES):
            self._name(word, nesting)
        else:
            self._number(word)
        while (sign := _SIGNS.get(self.words[self.at])) and sign[1] > binding:
            self.at += 1
            if sign[1] == _POWER:  # which groups to the right
                self._infix(nesting + 1, _PRODUCT)
            else:
                self._infix(nesting, sign[1])
            self.nodes.append((sign[0], 0))

    def _call(self, function: str, nesting: int) -> None:
        operator, rewrite = FUNCTIONS.get(function), REWRITES.get(function, "")
        self.at += 1
        starts = []
        for mark in "(,"[: _core.OPERATORS[operator] if operator else _template(rewrite)[1]]:
            self._expect(mark)
            starts.append(len(self.nodes))
            self._infix(nesting + 1)
        if operator:
            self.nodes.append((operator, 0))
        else:
            operands = self.nodes[starts[0] : starts[-1]], self.nodes[starts[-1] :]
            if function == "heaviside" and operands[1] == [("constant", 1.0)]:
                rewrite = "step(x)"  # This is how a step is printed.
            self.nodes[starts[0] :] = expand(rewrite, *filter(None, operands))
            if len(self.nodes) > MAX_NODES:
                self._refuse(f"written out, {function} makes it too long: {_SIZE_LIMIT}")
        self._expect(")")

    def _number(self, word: str) -> None:
        if not _NUMBER.fullmatch(word):
            self._refuse("expected a number, an input or a function")
        if math.isinf(float(word)):
            self._refuse("the number is too large")
        self._leaf("constant", float(word))

    def _leaf(self, kind: str, number: float) -> None:
        if len(self.nodes) >= MAX_NODES:
            self._refuse(f"it is too long: {_SIZE_LIMIT}")
        self.nodes.append((kind, number))
        self.at += 1

    @property
    def _word(self) -> str:
        """The next token, or nothing at the end."""
        return self.words[self.at]

    def _expect(self, mark: str) -> None:
        if self.words[self.at] != mark:
            self._refuse(f"expected {mark!r}")
        self.at += 1

    def _refuse_nesting(self) -> NoReturn:
        self._refuse(f"it is nested more than {MAX_NESTING} deep")

    def _refuse(self, problem: str) -> NoReturn:
        place = "its end"
        if self._word:
            start = next(islice(_TOKEN.finditer(self.text), self.at, None)).start()
            place = f"character {start + 1}, {quoted(self.text[start:])}"
        raise InputError(f"can't read the formula at {place}: {problem}")


class _TemplateReader(Reader):
    def _name(self, word: str, nesting: int) -> None:
        self._leaf("variable", "xyz".index(word))


def expand(template: str, *operands: Nodes) -> Nodes:
    """A formula of x, y and z, with these subtrees in their places."""
    return substituted(_template(template)[0], dict(enumerate(operands)))


@cache
def _template(text: str) -> tuple[Nodes, int]:
    """Its nodes, and how many operands it takes."""
    reader = _TemplateReader(text)
    reader._whole_infix()
    return reader.nodes, 1 + max(int(n) for kind, n in reader.nodes if kind == "variable")
