"""The division for which x/0 is 0, as a SymPy function."""

from typing import Any

import numpy as np
import sympy

_a, _b = sympy.symbols("a b")
_DEFINITION = sympy.Lambda((_a, _b), sympy.Piecewise((0, sympy.Eq(_b, 0)), (_a / _b, True)))


class div0(sympy.Function):  # type: ignore[misc]
    """A Piecewise only on request: SymPy expands one in another's condition into all its cases."""

    @classmethod
    def eval(cls, a: sympy.Expr, b: sympy.Expr) -> sympy.Expr | None:
        if b.is_zero:
            return sympy.S.Zero
        return a / b if b.is_number else None

    @staticmethod
    @np.errstate(over="ignore")
    def _imp_(a: Any, b: Any) -> Any:
        """What `lambdify` calls."""
        return np.where(b == 0, 0.0, a) / np.where(b == 0, 1.0, b)

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        a, b = self.args
        return div0(1, b) if argindex == 1 else -div0(a, b**2)

    def _eval_is_real(self) -> bool | None:
        return all(operand.is_real for operand in self.args) or None

    def _eval_rewrite_as_Piecewise(self, a: sympy.Expr, b: sympy.Expr, **_: Any) -> sympy.Expr:
        return _DEFINITION(a, b)

    def _sympystr(self, printer: Any) -> str:
        """Text that `sympify` reads without this module."""
        return f"{_DEFINITION}({printer.stringify(self.args, ', ')})"
