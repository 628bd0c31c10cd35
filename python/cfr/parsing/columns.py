"""A formula of named columns, with parameters and unknown functions."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cfr import _core
from cfr.data.wording import listed, quoted
from cfr.names import safe_names
from cfr.parameters import Places
from cfr.parsing.reader import QUOTES, Reader
from cfr.parsing.vocabulary import CALLABLE, CONSTANTS, function_hint
from cfr.typos import resembled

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
    labels, nodes, fixed = list(places), reader.nodes, []
    for place, (kind, number) in enumerate(nodes):
        if kind == "parameter":
            places[labels[int(number)]] += (place,)
            nodes[place] = ("constant", 1.0)
        elif kind == "constant":
            fixed.append(place)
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
        if self.symbols is None:
            self.symbols = {symbol: column for column, symbol in enumerate(safe_names(self.names))}
        return self.symbols.get(word)

    def _name(self, word: str, nesting: int) -> None:
        if word[0] in QUOTES:
            if word[1:-1] not in self.columns:
                self._refuse(f"no input has that name; they are {listed(self.names)}")
            self._leaf("variable", self.columns[word[1:-1]])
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
            if word not in self.parameters and word not in self.declared:
                self._check_parameter(word)
            self._leaf("parameter", self.parameters.setdefault(word, len(self.parameters)))

    def _check_parameter(self, word: str) -> None:
        remedy = "if it is a parameter, rename it or give it a start"
        if word in CALLABLE:
            self._refuse(f"the function {word} needs brackets; {remedy}")
        if word in self.others:
            self._refuse(f"the column {quoted(word)} is not one of the inputs; {remedy}")
        if close := resembled(word, self.names):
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
            fixed = [place for place, (kind, _) in enumerate(nodes) if kind == "constant"]
            arguments.append(_core.Expression(nodes, fixed))
        self._expect(")")
        self.nodes.append(("variable", len(self.names) + len(self.holes)))
        self.holes.append(Hole(word, tuple(arguments)))
