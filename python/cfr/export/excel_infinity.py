"""Guards by which a spreadsheet gets through an infinite part of a formula, as `predict` does.

A spreadsheet has no infinity, so 1/(1 + EXP(800)) is an error there, and not 0. A bare IFERROR
would also turn what is undefined into a number. So each part that may be infinite has a second
formula that gives the sign of that infinity, and an operator with a finite limit asks it.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cfr import _core
from cfr.export.notation import Notation
from cfr.export.phrase import Phrase, Precedence

Bounds = tuple[float, float]

# Inputs are taken to be no larger, or every product would need a guard.
_LARGEST_INPUT = 1e30
_HUGE = 1e307
_NEVER_INFINITE = ("sin", "cos", "tanh", "asin", "acos", "atan", "erf", "step")
_NEVER_NEGATIVE = ("exp", "square", "sqrt")
_ZERO, _ONE = Phrase(("0",)), Phrase(("1",))


class Term(NamedTuple):
    text: Phrase
    """An error wherever the value is infinite or undefined."""
    bounds: Bounds
    is_round: bool
    """Whether it may be exactly 0 at a typed input, which a sum with a fitted constant isn't."""
    infinity: Phrase | None = None
    """Where the text is an error: 1 or -1 if the value is infinite, else 0 or an error."""

    @property
    def may_vanish(self) -> bool:
        return self.is_round and self.bounds[0] <= 0 <= self.bounds[1]


class Guards:
    """Builds the terms of a notation. `check` sees each guarded text, and may end the walk."""

    def __init__(self, notation: Notation, check: Callable[[Phrase], object]) -> None:
        self.notation, self.check = notation, check
        self.call, self.plain = notation.call, notation.apply

    def constant(self, value: float) -> Term:
        return Term(self.notation.constant(value), (value, value), float(f"{value:.6g}") == value)

    def variable(self, column: int) -> Term:
        return Term(self.notation.variable(column), (-_LARGEST_INPUT, _LARGEST_INPUT), True)

    def apply(self, operator: str, *operands: Term) -> Term:
        text = self._text(operator, *operands)
        if any(each.infinity for each in operands):
            self.check(text)
        rounds = [each.is_round for each in operands]
        is_round = operator == "exp" or (any(rounds) if operator == "mul" else rounds[0])
        is_round = all(rounds) if operator in ("add", "sub") else is_round
        low, high = _enclosure(operator, *(each.bounds for each in operands))
        if math.isnan(low):
            low, high = 0.0 if operator in _NEVER_NEGATIVE else -_LARGEST_INPUT, _LARGEST_INPUT
        if not _may_be_infinite(operator, *operands):
            return Term(text, (low, high), is_round)
        bounds = -_HUGE if low < 0 else low, _HUGE if high > 0 else high
        return Term(text, bounds, is_round, self._infinity(operator, *operands))

    def _text(self, operator: str, *operands: Term) -> Phrase:
        a, b = operands[0], operands[-1]
        if operator in ("exp", "tanh", "atan", "erf", "step"):
            return self.plain(operator, self._capped(a))
        if operator in ("min", "max") and (a.infinity or b.infinity):
            taken = self.plain(operator, self._capped(a), self._capped(b))
            is_huge = Phrase((self.plain("abs", taken), "=", self.notation.number(_HUGE)))
            return self.call("IF", is_huge, self.plain("div", _ONE, _ZERO), taken)
        if operator == "pow":
            exponent = self._capped(b)
            text = self.plain("pow", a.text, exponent)
            if a.infinity and b.bounds[0] < 0:
                limit = self.plain("pow", _ZERO, self.plain("neg", exponent))
                text = self._unless_infinite(a, limit, text)
            # A spreadsheet refuses 0^0.
            if b.may_vanish and (a.may_vanish or a.infinity):
                text = self.call("IF", Phrase((exponent, "=0")), _ONE, text)
            return text
        text = self.plain(operator, *(each.text for each in operands))
        if operator in ("div", "div0") and b.infinity:
            return self._unless_infinite(b, self._zero(a), text)
        return text

    def _infinity(self, operator: str, *operands: Term) -> Phrase:
        a, b = operands[0], operands[-1]
        match operator:
            case "add" | "sub" if a.infinity and b.infinity:
                sides = (self.call("IFERROR", self._zero(t), self._over(_ONE, t)) for t in operands)
                return self.call("SIGN", self.plain(operator, *sides))
            case "add" | "sub" if a.infinity and b.text.value is not None:
                return a.infinity
            case "add" if b.infinity and a.text.value is not None:
                return b.infinity
            case "add" | "sub":
                return self.plain(operator, *(t.infinity or self._zero(t) for t in operands))
            case "mul" if a.infinity and b.infinity:
                return self.plain("mul", self._sign(a), self._sign(b))
            case "mul":
                return self._times(*(t.infinity or self._sign(t) for t in operands))
            case "div" | "div0":
                return self._times(self._sign(a), self._side(b))
            case "pow":
                return self._infinity_of_power(a, b)
            case "exp":
                return self._sign(a)
            case "min" | "max":
                return self.call("SIGN", self.plain(operator, self._capped(a), self._capped(b)))
            case "atanh":
                return self._times(Phrase(("(", self.plain("abs", a.text), "=1)")), a.text)
            case "sqrt":
                return self.plain("sqrt", self._sign(a))
            case "log":
                at_zero = Phrase(("-(", a.text, "=0)"), Precedence.SIGNED)
                if a.infinity:
                    return self.call("IFERROR", at_zero, self.plain("sqrt", a.infinity))
                return at_zero
        return self.plain(operator, a.infinity or self._sign(a))

    def _infinity_of_power(self, base: Term, exponent: Term) -> Phrase:
        # LibreOffice has an error for a power that underflows too, which is no infinity.
        excess = self.plain("sub", self.plain("abs", self._capped(base)), _ONE)
        if (value := base.text.value) is not None:
            excess = self.notation.constant(float(np.sign(abs(value) - 1)))
        grows = Phrase(("(", self._times(self._sign(exponent), excess), ">0)"))
        if base.bounds[0] >= 0:
            return grows
        side = self._side(base._replace(text=self._capped(base)))
        return self._times(grows, self.plain("pow", side, self._capped(exponent)))

    def _unless_infinite(self, term: Term, limit: Phrase, text: Phrase) -> Phrase:
        return self.call("IF", self.call("ISERROR", term.text), self._over(limit, term), text)

    def _capped(self, term: Term) -> Phrase:
        """With a huge number for infinity."""
        if not term.infinity:
            return term.text
        return self.call("IFERROR", term.text, self._over(self.notation.number(_HUGE), term))

    def _over(self, top: Phrase, term: Term) -> Phrase:
        """With the sign of the term's infinity, and an error if the term is undefined."""
        assert term.infinity
        return self.plain("div", top, term.infinity)

    def _zero(self, term: Term) -> Phrase:
        """0, or the term's error."""
        return _ZERO if term.text.value is not None else self.plain("mul", _ZERO, term.text)

    def _sign(self, term: Term) -> Phrase:
        if term.text.value is not None:
            return self.notation.constant(float(np.sign(term.text.value)))
        sign = self.call("SIGN", term.text)
        return self.call("IFERROR", sign, term.infinity) if term.infinity else sign

    def _side(self, term: Term) -> Phrase:
        """The sign, with 0 as positive."""
        if term.text.value:
            return self._sign(term)
        return self.call("IF", Phrase((term.text, "<0")), Phrase(("-1",)), _ONE)

    def _times(self, a: Phrase, b: Phrase) -> Phrase:
        return b if a.value == 1 else a if b.value == 1 else self.plain("mul", a, b)


def _may_be_infinite(operator: str, *operands: Term) -> bool:
    a, b = operands[0], operands[-1]
    if operator in _NEVER_INFINITE:
        return False
    if operator in ("div", "div0"):
        sizes = _sizes(b if operator == "div" else b._replace(is_round=False))
        return bool(a.infinity) or _overflows("div", (a.bounds, sizes))
    if operator == "pow":
        grows = bool(b.infinity or (a.infinity and b.bounds[1] > 0))
        return grows or _overflows("pow", (_sizes(a), b.bounds))
    if operator != "exp" and (a.infinity or b.infinity):
        return True
    if operator in ("log", "sqrt"):
        return operator == "log" and a.may_vanish
    return _overflows(operator, [each.bounds for each in operands])


def _sizes(term: Term) -> Bounds:
    low, high = sorted(map(abs, term.bounds))
    if term.bounds[0] <= 0 <= term.bounds[1]:
        low = 0.0 if term.is_round else min(1 / _LARGEST_INPUT, high)
    return low, high


def _overflows(operator: str, bounds: Sequence[Bounds]) -> bool:
    return math.isnan(_enclosure(operator, *bounds)[0])


def _enclosure(operator: str, *bounds: Bounds) -> Bounds:
    """NaNs if some value within the bounds isn't finite."""
    nodes = [*(("variable", column) for column in range(len(bounds))), (operator, 0)]
    return _core.enclose(_core.Expression(nodes), _core.Box(*np.array(bounds).T))
