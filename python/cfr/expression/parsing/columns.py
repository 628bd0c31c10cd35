"""A formula of named columns, with parameters and unknown functions."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cfr import _core
from cfr.base.typos import resembled
from cfr.base.wording import listed, quoted
from cfr.expression.names import Spellings, normalised
from cfr.expression.nodes import constants_in
from cfr.expression.parameters import Places, check_count
from cfr.expression.parsing.reader import QUOTES, Reader
from cfr.expression.parsing.vocabulary import CALLABLE, CONSTANTS, function_hint

_MOST_HOLE_NESTING = 50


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
    labels, nodes, fixed = list(places), reader.nodes, constants_in(reader.nodes)
    for place, (kind, number) in enumerate(nodes):
        if kind == "parameter":
            places[labels[int(number)]] += (place,)
            nodes[place] = ("constant", 1.0)
    return Parsed(_core.Expression(nodes, fixed), places, tuple(reader.holes), target)


class _ModelReader(Reader):
    """A parameter's node has its number."""

    def __init__(
        self,
        text: str,
        names: Sequence[str],
        declared: Collection[str],
        others: Sequence[str],
        allows_holes: bool,
    ) -> None:
        super().__init__(text)
        self.names, self.inputs, self.others = names, Spellings(names), Spellings(others)
        self.declared, self.declarations = declared, Spellings(declared, safe=False)
        self.allows_holes = allows_holes
        self.columns = {name: column for column, name in enumerate(names)}
        self.parameters: dict[str, int] = {}
        self.holes: list[Hole] = []

    def read(self) -> str | None:
        target = None
        if self.words[1] == "=":
            target = self._word.strip(QUOTES)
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
        return self._input(word)

    def _input(self, word: str) -> int | None:
        matches = self.inputs.matches(word)
        if len(matches) > 1:
            self._refuse(f"it could be any of {listed(matches)}; copy one's name from the header")
        return self.columns[matches[0]] if matches else None

    def _name(self, word: str, nesting: int) -> None:
        if word[0] in QUOTES:
            if (column := self._input(word[1:-1])) is None:
                self._refuse(f"no input has that name; they are {listed(self.names)}")
            self._leaf("variable", column)
        elif self._is_call():
            self._hole(word, nesting)
        elif (column := self._column(word)) is not None:
            self._leaf("variable", column)
        elif word in CONSTANTS and word not in self.declared:
            if (
                word == "e"
                and "d" in self.parameters
                and self.words[self.at + 1] not in ("^", "**")
            ):
                self._refuse("e is Euler's number; write exp(1) for that, or rename the parameter")
            self._leaf("constant", CONSTANTS[word])
        else:
            word = self._first_spelling(word)
            if not (
                word in self.parameters or word in self.declared or self.declarations.find(word)
            ):
                self._check_parameter(word)
            self._leaf("parameter", self.parameters.setdefault(word, len(self.parameters)))
            check_count(len(self.parameters))

    def _first_spelling(self, word: str) -> str:
        """Two spellings are one parameter, unless both are declared."""
        if word in self.parameters or (word.isascii() and self.text.isascii()):
            return word
        known = Spellings(self.parameters, safe=False).find(word)
        return word if known is None or {word, known} <= set(self.declared) else known

    def _check_parameter(self, word: str) -> None:
        remedy = "if it is a parameter, rename it or give it a start"
        if word in CALLABLE and word != "step":  # which is also a usual name for a step's height
            self._refuse(f"the function {word} needs brackets; {remedy}")
        if other := self.others.find(word):
            self._refuse(f"the column {quoted(other)} is not one of the inputs; {remedy}")
        # Without its last _, since E0 is no slip for the E_ that stands for a column E.
        stems = (symbol.rstrip("_") for symbol in self.inputs.symbols)
        if close := resembled(word, self.names) or resembled(normalised(word), stems):
            self._refuse(f"no input has that name (is it {quoted(close)}?); {remedy}")

    def _hole(self, word: str, nesting: int) -> None:
        is_slip = len(word) > 2 and resembled(word, CALLABLE, shortest=3)
        if word in self.parameters or self._column(word) is not None:
            self._refuse("expected a sign such as * before the bracket")
        if is_slip or not self.allows_holes:
            self._refuse(f"unknown function{function_hint(word) or '; is a * missing?'}")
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
            arguments.append(_core.Expression(nodes, constants_in(nodes)))
        self._expect(")")
        self.nodes.append(("variable", len(self.names) + len(self.holes)))
        self.holes.append(Hole(word, tuple(arguments)))
