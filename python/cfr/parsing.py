"""Reading a formula, in infix form or as prefix tokens. Nothing of the text is executed."""

import difflib
import math
import re
import string
from collections.abc import Collection, Sequence
from functools import cache
from itertools import chain, count, islice
from typing import NamedTuple, NoReturn

from cfr import _core
from cfr.data.wording import listed, quoted
from cfr.errors import InputError
from cfr.names import safe_names
from cfr.parameters import Places
from cfr.typos import resembled

MAX_NESTING = 200

Nodes = list[tuple[str, float]]

_MOST_HOLE_NESTING = 50
_MOST_REWRITTEN_NODES = 20_000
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
_REWRITES = {
    "tan": "sin(x)/cos(x)",
    "cot": "cos(x)/sin(x)",
    "sec": "1/cos(x)",
    "csc": "1/sin(x)",
    "sinh": "(exp(x) - exp(-x))/2",
    "cosh": "(exp(x) + exp(-x))/2",
    "sech": "2/(exp(x) + exp(-x))",
    "coth": "1/tanh(x)",
    "asinh": "log(x + sqrt(x^2 + 1))",
    "acosh": "log(x + sqrt(x^2 - 1))",
    "atanh": "log((1 + x)/(1 - x))/2",
    "arcsinh": "asinh(x)",
    "arccosh": "acosh(x)",
    "arctanh": "atanh(x)",
    "log10": "log(x)/log(10)",
    "log2": "log(x)/log(2)",
    "log1p": "log(1 + x)",
    "exp2": "2^x",
    "expm1": "exp(x) - 1",
    "sigmoid": "1/(1 + exp(-x))",
    "cube": "x^3",
    "cbrt": "sign(x)*abs(x)^(1/3)",
    "sign": "div0(x, abs(x))",
    "hypot": "sqrt(x^2 + y^2)",
    "min": "(x + y - abs(x - y))/2",
    "max": "(x + y + abs(x - y))/2",
    "minimum": "min(x, y)",
    "maximum": "max(x, y)",
}
_CALLABLE = dict.fromkeys([*_FUNCTIONS, *_REWRITES])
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
# No longer names, so that a mistyped function or a missing * can't pass for an input.
_INPUT = re.compile(r"[A-Za-z]_?\d*")
_TOKEN = re.compile(rf"""(?:np\.)?({_NUMBER.pattern}|\w+|\*\*|"[^"]+"|'[^']+'|`[^`]+`|\S)""")
_QUOTES = "\"'`"


class Formula(NamedTuple):
    expression: _core.Expression
    names: tuple[str, ...]


class Hole(NamedTuple):
    """A call of a function that is yet to be found."""

    name: str
    arguments: tuple[_core.Expression, ...]


class Parsed(NamedTuple):
    expression: _core.Expression
    """Each parameter is the constant 1. The numbers that were written out are marked as fixed."""
    places: Places
    holes: tuple[Hole, ...]
    """Hole k is the variable k places after the last column. Inner holes come before outer ones."""
    target: str | None
    """The name before an equals sign: a column's, if it stands for one."""


def parse_formula(text: str, least_inputs: int = 1) -> Formula:
    """Read `x^2 + 1` or `add pow x 2 1`. The inputs are ordered x, y, z, a, b, ...

    If the text has fewer than `least_inputs`, the first free names make up the number.
    """
    reader = _LetterReader(text)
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


def parse_model(
    text: str,
    names: Sequence[str],
    declared: Collection[str] = (),
    others: Sequence[str] = (),
    holes: bool = False,
) -> Parsed:
    """Read infix text whose inputs are the columns `names`. Any other name is a parameter.

    A name that looks like a slip for a column is refused unless it is `declared` a parameter, and
    so are the `others`: columns that are no inputs, such as the target. With `holes`, a call of an
    unknown function is a Hole.
    """
    reader = _ModelReader(text, names, declared, others, holes)
    target = reader.read()
    places: dict[str, tuple[int, ...]] = dict.fromkeys(reader.parameters, ())
    labels, nodes, fixed = list(places), reader.nodes, []
    for place, (kind, number) in enumerate(nodes):
        if kind == "parameter":
            places[labels[int(number)]] += (place,)
            nodes[place] = ("constant", 1.0)
        elif kind == "constant":
            fixed.append(place)
    return Parsed(_core.Expression(nodes, fixed), places, tuple(reader.holes), target)


def expand(template: str, *operands: Nodes) -> Nodes:
    """A formula of x, y and z, with these subtrees in their places."""
    nodes: Nodes = []
    for kind, number in _template(template)[0]:
        nodes += operands[int(number)] if kind == "variable" else [(kind, number)]
    return nodes


@cache
def _template(text: str) -> tuple[Nodes, int]:
    """Its nodes, and how many operands it takes."""
    reader = _LetterReader(text)
    reader.inputs.update(x=0, y=1, z=2)
    reader.read()
    return reader.nodes, 1 + max(int(n) for kind, n in reader.nodes if kind == "variable")


def _place(name: str) -> tuple[int, int, str]:
    return (_LETTERS + string.ascii_letters).index(name[0]), len(name), name


def _function_hint(word: str) -> str:
    close = difflib.get_close_matches(word.lower(), _CALLABLE, n=1)
    return f" (is it {close[0]}?)" if close else ""


class _Reader:
    """Turns tokens into postfix nodes. What a name means is for a subclass to say."""

    def __init__(self, text: str) -> None:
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
        elif word in _CALLABLE and self._is_call():
            self._call(word, nesting)
        elif word.isidentifier() or (len(word) > 2 and word[0] in _QUOTES):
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
        operator, rewrite = _FUNCTIONS.get(function), _REWRITES.get(function, "")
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
            self.nodes[starts[0] :] = expand(rewrite, *filter(None, operands))
            if len(self.nodes) > _MOST_REWRITTEN_NODES:
                self._refuse(f"written out, {function} makes it too long")
        self._expect(")")

    def _number(self, word: str) -> None:
        if not _NUMBER.fullmatch(word):
            self._refuse("expected a number, an input or a function")
        if math.isinf(float(word)):
            self._refuse("the number is too large")
        self._leaf("constant", float(word))

    def _leaf(self, kind: str, number: float) -> None:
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
            start = list(_TOKEN.finditer(self.text))[self.at].start()
            place = f"character {start + 1}, {quoted(self.text[start:])}"
        raise InputError(f"can't read the formula at {place}: {problem}")


class _LetterReader(_Reader):
    """For a function without data. Its inputs are letters, numbered as they first appear."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.inputs: dict[str, int] = {}

    def read(self) -> None:
        if self._word not in _FUNCTIONS or "(" in self.text:
            self._whole_infix()
            return
        self._prefix(0)
        if self._word:
            self._refuse("the prefix tokens before it are a whole expression already")

    def _prefix(self, nesting: int) -> None:
        if nesting > MAX_NESTING:
            self._refuse_nesting()
        word = self._word
        if operator := "neg" if word == "-" else _FUNCTIONS.get(word):
            self.at += 1
            for _ in range(_core.OPERATORS[operator]):
                self._prefix(nesting + 1)
            self.nodes.append((operator, 0))
        elif word.isidentifier():
            self._name(word, nesting)
        else:
            self._number(word)

    def _name(self, word: str, nesting: int) -> None:
        if word in _CALLABLE:
            self._refuse(f"{word} needs brackets, so write the formula in infix form")
        elif word in _CONSTANTS:
            self._leaf("constant", _CONSTANTS[word])
        elif _INPUT.fullmatch(word):
            self._leaf("variable", self.inputs.setdefault(word, len(self.inputs)))
        else:
            self._refuse(
                f"unknown name{_function_hint(word)}; "
                "an input is one letter, with or without a number"
            )


class _ModelReader(_Reader):
    """For a formula of named columns. A parameter's node has its number."""

    def __init__(
        self,
        text: str,
        names: Sequence[str],
        declared: Collection[str],
        others: Sequence[str],
        allows_holes: bool,
    ) -> None:
        super().__init__(text)
        self.names, self.declared, self.others = names, declared, others
        self.allows_holes = allows_holes
        self.columns = {name: column for column, name in enumerate(names)}
        # Finding the symbols takes longer than the rest, and a declared name is none.
        self.symbols: dict[str, int] | None = None
        self.parameters: dict[str, int] = {}
        self.holes: list[Hole] = []

    def read(self) -> str | None:
        target = None
        if self.words[1] == "=":
            target = self._word.strip(_QUOTES)
            column = self._column(target)
            target, self.at = target if column is None else self.names[column], 2
        elif "=" in self.words:
            self.at = self.words.index("=")
            self._refuse("only the target's name may stand before =")
        self._whole_infix()
        return target

    def _is_call(self) -> bool:
        return self.words[self.at + 1] == "("

    def _column(self, word: str) -> int | None:
        if word in self.columns or word in self.declared:
            return self.columns.get(word)
        if self.symbols is None:
            self.symbols = {symbol: column for column, symbol in enumerate(safe_names(self.names))}
        return self.symbols.get(word)

    def _name(self, word: str, nesting: int) -> None:
        if word[0] in _QUOTES:
            if word[1:-1] not in self.columns:
                self._refuse(f"no input has that name; they are {listed(self.names)}")
            self._leaf("variable", self.columns[word[1:-1]])
        elif self._is_call():
            self._hole(word, nesting)
        elif (column := self._column(word)) is not None:
            self._leaf("variable", column)
        elif word in _CONSTANTS and word not in self.declared:
            if (
                word == "e"
                and "d" in self.parameters
                and self.words[self.at + 1] not in ("^", "**")
            ):
                self._refuse("e is Euler's number; write exp(1) for that, or rename the parameter")
            self._leaf("constant", _CONSTANTS[word])
        else:
            if word not in self.parameters and word not in self.declared:
                self._check_parameter(word)
            self._leaf("parameter", self.parameters.setdefault(word, len(self.parameters)))

    def _check_parameter(self, word: str) -> None:
        remedy = "if it is a parameter, rename it or give it a start"
        if word in _CALLABLE:
            self._refuse(f"the function {word} needs brackets; {remedy}")
        if word in self.others:
            self._refuse(f"the column {quoted(word)} is not one of the inputs; {remedy}")
        if close := resembled(word, self.names):
            self._refuse(f"no input has that name (is it {quoted(close)}?); {remedy}")

    def _hole(self, word: str, nesting: int) -> None:
        is_slip = len(word) > 2 and resembled(word, _CALLABLE, shortest=3)
        if word in self.parameters or self._column(word) is not None:
            self._refuse("expected a sign such as * before the bracket")
        if is_slip or not self.allows_holes:
            self._refuse(f"unknown function{_function_hint(word) or '; is a * missing?'}")
        if nesting > _MOST_HOLE_NESTING:
            self._refuse(f"an unknown function is nested more than {_MOST_HOLE_NESTING} deep")
        self.at += 1
        arguments: list[_core.Expression] = []
        while not arguments or self._word == ",":
            self.at += 1
            start, first = len(self.nodes), self.at
            self._infix(nesting + 1)
            nodes, self.nodes = self.nodes[start:], self.nodes[:start]
            if any(kind == "parameter" for kind, _ in nodes):
                self.at = first
                self._refuse(f"the arguments of {word} can only hold inputs and numbers")
            fixed = [place for place, (kind, _) in enumerate(nodes) if kind == "constant"]
            arguments.append(_core.Expression(nodes, fixed))
        self._expect(")")
        self.nodes.append(("variable", len(self.names) + len(self.holes)))
        self.holes.append(Hole(word, tuple(arguments)))
