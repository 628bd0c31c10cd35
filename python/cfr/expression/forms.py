"""What is left of a formula without its constants and the order of its terms and factors."""

from collections import Counter
from dataclasses import dataclass

from cfr.expression.formula import Formula
from cfr.expression.walk import walk


def form_of(model: Formula) -> int:
    """A hash that `2*x - 1` shares with `5 + x`, and `x*y/z` with `y/(3*z)*x`."""
    return hash(walk(model.expression, _FormBuilder()))


@dataclass(frozen=True)
class _Form:
    kind: str
    parts: frozenset[tuple[int, int]] = frozenset()
    """Hashes of forms, with a sum's count of each, a product's power or a function's position."""


_CONSTANT = _Form("mul")  # The empty product, so that constant factors vanish


class _FormBuilder:
    def __init__(self) -> None:
        self.forms: dict[int, _Form] = {}

    def constant(self, value: float) -> _Form:
        return _CONSTANT

    def variable(self, column: int) -> _Form:
        return _Form(f"x{column}")

    def apply(self, operator: str, *operands: _Form) -> _Form:
        first, last = operands[0], operands[-1]
        if operator == "neg" or all(operand == _CONSTANT for operand in operands):
            return first
        if operator in ("add", "sub"):
            return self._joined("add", first, last, 1)
        if operator in ("mul", "square", "div"):
            return self._joined("mul", first, last, -1 if operator == "div" else 1)
        return _Form(operator, frozenset((hash(each), i) for i, each in enumerate(operands)))

    def _joined(self, kind: str, left: _Form, right: _Form, sign: int) -> _Form:
        counts: Counter[int] = Counter()
        for form, factor in ((left, 1), (right, sign)):
            self.forms[hash(form)] = form
            for part, count in form.parts if form.kind == kind else [(hash(form), 1)]:
                # Doubled, since -1 and -2 have the same hash.
                counts[part] += factor * (count if form.kind == kind else 2)
        if kind == "add" and hash(_CONSTANT) in counts:
            counts[hash(_CONSTANT)] = 2
        if list(counts.values()) == [2]:
            return self.forms[next(iter(counts))]
        return _Form(kind, frozenset(counts.items()))
