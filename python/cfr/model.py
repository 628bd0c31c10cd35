"""The one model type that every search returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cfr import _core, export
from cfr.data import as_inputs
from cfr.errors import InputError
from cfr.export.digits import FULL_PRECISION, checked_precision, rounded_nodes
from cfr.fraction import Fraction
from cfr.names import safe_names

if TYPE_CHECKING:
    import sympy

_LONGEST_REPR = 200


@dataclass(frozen=True)
class Poles:
    """What is known of a model's poles in the training box.

    `status` is "none" (certified free of them), "inside" or "unknown". With "inside", `at` is a
    point at or next to a pole, in raw units.
    """

    status: str
    at: Sequence[float] | None = None

    def __post_init__(self) -> None:
        if self.status not in ("none", "inside", "unknown"):
            raise InputError(f"a pole status is none, inside or unknown, not {self.status!r}")
        if self.at is not None:
            object.__setattr__(self, "at", tuple(map(float, self.at)))


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Model:
    """A formula over named inputs, in the data's raw units. Immutable.

    `ranges` is the training box: a row of lowest and highest value for each input. `fraction` is
    the coefficient matrix of a continued fraction. Predictions and exports come from `expression`
    alone.
    """

    expression: _core.Expression
    names: tuple[str, ...]
    target: str
    ranges: NDArray[np.float64] | None
    fraction: Fraction | None
    poles: Poles

    def __init__(
        self,
        expression: _core.Expression,
        names: Sequence[str],
        target: str = "y",
        ranges: ArrayLike | None = None,
        fraction: Fraction | None = None,
        poles: Poles | None = None,
    ) -> None:
        if ranges is not None:
            ranges = np.array(ranges, dtype=np.float64)
            ranges = ranges if ranges.size else ranges.reshape(0, 2)
            ranges.flags.writeable = False
        vars(self).update(
            expression=expression,
            names=tuple(map(str, names)),
            target=str(target),
            ranges=ranges,
            fraction=fraction,
            poles=poles or Poles("unknown"),
        )
        self._check()

    def _check(self) -> None:
        inputs = len(self.names)
        if len(set(self.names)) < inputs:
            raise InputError("the names of a model's inputs must differ from each other")
        if self.used and self.used[-1] >= inputs:
            raise InputError(f"the formula uses input {self.used[-1]}, which has no name")
        if self.ranges is not None and not (
            self.ranges.shape == (inputs, 2)
            and np.isfinite(self.ranges).all()
            and (self.ranges[:, 0] <= self.ranges[:, 1]).all()
        ):
            raise InputError("ranges must hold a finite lowest and highest value for each input")
        if self.fraction and self.fraction.coefficients.shape[1] != inputs + 1:
            raise InputError("the fraction must have a column for each input and for the constant")
        at = self.poles.at
        if at is not None and not (len(at) == inputs and np.isfinite(at).all()):
            raise InputError("a pole's place must hold a finite value for each input")

    @property
    def size(self) -> int:
        """The number of nodes in the printed tree."""
        return len(self.expression)

    @cached_property
    def used(self) -> tuple[int, ...]:
        """The columns that the formula reads, in order, as indices into `names`."""
        nodes = self.expression.nodes
        return tuple(sorted({int(column) for kind, column in nodes if kind == "variable"}))

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """Each input's name in formulas: its own, unless that is unsafe there."""
        return safe_names(self.names)

    @property
    def legend(self) -> dict[str, str]:
        """The column name of each symbol that differs from it."""
        pairs = zip(self.symbols, self.names, strict=True)
        return {symbol: name for symbol, name in pairs if symbol != name}

    def predict(self, X: Any) -> NDArray[np.float64]:
        """One value for each row of an array, or of a frame, which is matched by column name."""
        return self.expression.evaluate(as_inputs(X, self.names, self.used))

    def formula(self, format: str = "python", precision: int | None = None) -> str:
        """The formula as "python", "latex", "excel", "c" or "rational" text.

        `precision` rounds the constants to that many significant digits, for display. See
        `faithful_precision` for how many a formula needs.
        """
        return export.formula(self, format, precision)

    def faithful_precision(self, X: Any, tolerance: ArrayLike, at_least: int = 1) -> int:
        """The fewest digits, from `at_least` up, at which the rounded formula is still this model.

        That is, it stays within the absolute `tolerance` of `predict` on every row of X.
        """
        at_least = checked_precision(at_least)
        tolerance = np.asarray(tolerance, dtype=np.float64)
        if not (tolerance >= 0).all():
            raise InputError("the tolerance must be zero or more")
        inputs = as_inputs(X, self.names, self.used)
        exact = self.expression.evaluate(inputs)
        nodes = self.expression.nodes
        # No bisection: one more digit can make the error larger.
        for digits in range(at_least, FULL_PRECISION):
            shown = _core.Expression(rounded_nodes(nodes, digits)).evaluate(inputs)
            with np.errstate(invalid="ignore", over="ignore"):
                near = (np.abs(shown - exact) <= tolerance) | (shown == exact)
            if (near | (np.isnan(shown) & np.isnan(exact))).all():
                return digits
        return max(at_least, FULL_PRECISION)

    def to_sympy(self) -> "sympy.Expr":
        """The formula as a SymPy expression in real symbols, named as in `symbols`."""
        from cfr.export.symbolic import to_sympy  # SymPy is slow to import

        return to_sympy(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to a JSON file that `cfr.load` reads."""
        from cfr.storage import save_models  # which imports this module

        save_models(path, [self])

    def _state(self) -> tuple[Any, ...]:
        """The constructor's arguments as comparable values, with nodes for the expression."""
        ranges = None if self.ranges is None else self.ranges.tolist()
        return self.expression.nodes, self.names, self.target, ranges, self.fraction, self.poles

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._state() == other._state()

    def __hash__(self) -> int:
        return hash((tuple(self.expression.nodes), self.names, self.target))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, self._state()

    def __str__(self) -> str:
        return self.formula()

    def __repr__(self) -> str:
        formula = self.formula()
        if len(formula) > _LONGEST_REPR:
            formula = f"{formula[:_LONGEST_REPR]}..."
        return f"<Model of size {self.size}: {self.target} = {formula}>"


def _restore(nodes: Sequence[tuple[str, float]], *fields: Any) -> Model:
    return Model(_core.Expression(nodes), *fields)
