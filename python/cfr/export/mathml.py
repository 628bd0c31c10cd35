"""An equation in MathML, for display in HTML.

Browsers never break a formula across lines. So each term is a <math> of its own, and a long part
that can't be broken, such as a denominator, gets a name and a line of its own.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import islice
from typing import ClassVar

from cfr.export.notation import Notation
from cfr.export.phrase import Phrase, Precedence
from cfr.expression.formula import Formula
from cfr.expression.names import unused_name
from cfr.expression.walk import walk

_LONGEST_PART = 72  # characters
_LONGEST_PRODUCT = 36
_TIMES, _DOT = '<mspace width="0.17em"></mspace>', '<mo form="infix">⋅</mo>'
# What every notation writes in plain text.
_PLAIN = {
    " + ": '<mo form="infix">+</mo>',
    " - ": '<mo form="infix">−</mo>',
    "-": '<mo form="prefix" lspace="0" rspace="0">−</mo>',
    ", ": "<mo>,</mo>",
    "2": "<mn>2</mn>",
}
# Without displaystyle, each level would be smaller than the last.
_ABOVE = '<mfrac><mrow displaystyle="true" scriptlevel="0">'
_BELOW = '</mrow><mrow displaystyle="true" scriptlevel="0">'


def _fence(opening: str, closing: str) -> tuple[str, str]:
    return f"<mrow><mo>{opening}</mo>", f"<mo>{closing}</mo></mrow>"


_FENCES = {
    "sqrt": ("<msqrt><mrow>", "</mrow></msqrt>"),
    "abs": _fence("|", "|"),
    "floor": _fence("⌊", "⌋"),
    "step": ("<mrow><mo>[</mo>", "<mo>≥</mo><mn>0</mn><mo>]</mo></mrow>"),
    "ceil": _fence("⌈", "⌉"),
}
_MEANINGS = {
    "div0": "div0(a, b) is a/b, or 0 where b is 0",
    "step": "[u ≥ 0] is 1 where that holds, and otherwise 0",
}


class MathML(Notation):
    """Whatever encloses its operands puts them in an <mrow>, by which `_terms` knows the depth."""

    pi = "<mi>π</mi>"
    brackets = _fence("(", ")")
    functions: ClassVar[Mapping[str, str]] = {
        "log": "ln",
        "asin": "arcsin",
        "acos": "arccos",
        "atan": "arctan",
    }
    negated_level = Precedence.PRODUCT

    def __init__(self, model: Formula, precision: int | None) -> None:
        super().__init__(model, precision)
        self.parts: dict[str, Phrase] = {}
        """The long ones, by the piece that stands in for each until it has a name."""

    def lines(self) -> list[str]:
        """The equation, and then one for each named part, from the outermost."""
        equations = [(_identifier(self.model.target), walk(self.model.expression, self))]
        taken = {*self.model.symbols, self.model.target}
        lines = []
        for name, phrase in equations:  # which grow meanwhile
            pieces = list(phrase.pieces())
            for index, piece in enumerate(pieces):
                if piece in self.parts:
                    pieces[index] = _identifier(unused_name(f"u{len(equations)}", taken))
                    equations.append((pieces[index], self.parts[piece]))
            terms = [f'{name}<mo form="infix">=</mo>', *_terms(pieces)]
            lines.append("<wbr>".join(f'<math displaystyle="true">{each}</math>' for each in terms))
        return lines

    def number(self, magnitude: float) -> Phrase:
        mantissa, _, exponent = self.decimal(magnitude).partition("e")
        if not exponent:
            return Phrase((f"<mn>{mantissa.removesuffix('.0')}</mn>",))
        scale = f"<msup><mn>10</mn><mn>{str(int(exponent)).replace('-', '−')}</mn></msup>"
        times = '<mo lspace="0.1em" rspace="0.1em">×</mo>'
        return Phrase((f"<mn>{mantissa}</mn>{times}{scale}",), Precedence.PRODUCT)

    def variable(self, column: int) -> Phrase:
        return Phrase((_identifier(self._shown(column)),))

    def _shown(self, column: int) -> str:
        """A name such as "a + b" or "2019" would pass for a part of the formula."""
        name = self.model.names[column]
        return name if name.isidentifier() else self.model.symbols[column]

    @property
    def legend(self) -> list[str]:
        """What a reader can't tell from the equation."""
        names = {self._shown(column): self.model.names[column] for column in self.model.used}
        renamed = [f"{shown} is {name!r}" for shown, name in names.items() if shown != name]
        return renamed + [text for operator, text in _MEANINGS.items() if self.count(operator)]

    def apply(self, operator: str, *operands: Phrase) -> Phrase:
        if operator in _FENCES:
            opening, closing = _FENCES[operator]
            return Phrase((opening, self._short(operands[0]), closing))
        match operator, operands:
            case "mul", (left, right):
                # Side by side, 2 and 3 would read as 23, and two words as one.
                is_plain = left.value is not None and not _starts_with_number(right)
                return self.product(left, _TIMES if is_plain else _DOT, right)
            case "div", (top, bottom):
                above, below = self._short(top.unsigned()), self._short(bottom)
                parts = (_ABOVE, above, _BELOW, below, "</mrow></mfrac>")
                return Phrase(parts, Precedence.POWER, top.negative)
        return super().apply(operator, *operands)

    def power(self, base: Phrase, exponent: Phrase) -> Phrase:
        below, above = self.bound(base, Precedence.ATOM), self._short(exponent)
        parts = ("<msup><mrow>", below, "</mrow><mrow>", above, "</mrow></msup>")
        return Phrase(parts, Precedence.POWER)

    def call(self, function: str, *arguments: Phrase) -> Phrase:
        return super().call(f"<mi>{function}</mi>", *map(self._short, arguments))

    def bound(self, phrase: Phrase, level: Precedence) -> Phrase:
        return super().bound(phrase if phrase.binding >= level else self._short(phrase), level)

    def _short(self, phrase: Phrase) -> Phrase:
        if _length(phrase.pieces()) <= _LONGEST_PART:
            return phrase
        stand_in = f"<{len(self.parts)}>u"
        self.parts[stand_in] = phrase
        return Phrase((stand_in,))


def _identifier(name: str) -> str:
    if indexed := re.fullmatch(r"([^\W\d_])([0-9]+)", name):
        return "<msub><mi>{}</mi><mn>{}</mn></msub>".format(*indexed.groups())
    return f"<mi>{escape(name)}</mi>"


def _starts_with_number(phrase: Phrase) -> bool:
    """Or with a fraction, beside which a number would make a mixed one."""
    start = "".join(islice(phrase.pieces(), 2))
    return re.match(r"(<msup><mrow>)?<(mn|mfrac)>", start) is not None


def _length(pieces: Iterable[str]) -> int:
    return len(re.sub(r"<[^>]*>", "", "".join(pieces)))


def _terms(pieces: Iterable[str]) -> Iterator[str]:
    """The markup, cut at the signs that nothing encloses."""
    term: list[str] = []
    depth = 0
    for piece in pieces:
        if not depth and (
            piece in (" + ", " - ") or (piece == _DOT and _length(term) > _LONGEST_PRODUCT)
        ):
            yield "".join(term)
            term = []
        term.append(_PLAIN.get(piece, piece))
        depth += piece.count("<mrow") - piece.count("</mrow")
    yield "".join(term)
