"""The one model type that every search returns."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cfr import _core, export
from cfr.base.typing import Floats
from cfr.base.wording import listed
from cfr.data import Dataset, as_inputs
from cfr.data.arrays import dataset_over
from cfr.data.frames import in_row_order
from cfr.errors import InputError
from cfr.export.digits import FULL_PRECISION, checked_precision, rounded
from cfr.expression.formula import Formula
from cfr.expression.fraction import Fraction
from cfr.expression.names import Spellings, match_labels
from cfr.expression.nodes import Nodes, constants_in, renumbered, with_constants
from cfr.expression.parameters import Places, check_count, checked_places, fitted_constants
from cfr.model import intervals
from cfr.model.noise import Noise
from cfr.model.shapes import Estimate, Shape, shape_of
from cfr.model.uncertainty import Uncertainty, estimate

if TYPE_CHECKING:
    import sympy

_POLE_STATUSES = ("none", "inside", "unknown")
_LARGEST_DERIVATIVE = 500_000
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
        if self.status not in _POLE_STATUSES:
            raise InputError(f"a pole status is none, inside or unknown, not {self.status!r}")
        if self.at is not None:
            object.__setattr__(self, "at", tuple(map(float, self.at)))


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Model(Formula):
    """A formula over named inputs, in the data's raw units. Immutable.

    `ranges` is the training box: a row of lowest and highest value for each input. `fraction` is
    the coefficient matrix of a continued fraction. Predictions and exports come from `expression`
    alone. `given_places` names the parameters, and says where among the nodes each one stands.
    `noise` is what its fit assumed of the errors, if that was by least squares on some scale.
    """

    ranges: Floats | None
    fraction: Fraction | None
    poles: Poles
    given_places: Places | None
    uncertainty: Uncertainty | None
    noise: Noise | None

    def __init__(
        self,
        expression: _core.Expression,
        names: Sequence[str],
        target: str = "y",
        ranges: ArrayLike | None = None,
        fraction: Fraction | None = None,
        poles: Poles | None = None,
        given_places: Mapping[str, Sequence[int]] | None = None,
        uncertainty: Uncertainty | None = None,
        noise: Noise | None = None,
    ) -> None:
        super().__init__(expression, names, target)
        if ranges is not None:
            ranges = np.array(ranges, dtype=np.float64)
            ranges = ranges if ranges.size else ranges.reshape(0, 2)
            ranges.flags.writeable = False
        if given_places is not None:
            given_places = checked_places(given_places, expression.nodes)
        vars(self).update(
            ranges=ranges,
            fraction=fraction,
            poles=poles or Poles("unknown"),
            given_places=given_places,
            uncertainty=uncertainty,
            noise=noise,
        )
        self._check()

    def _check(self) -> None:
        inputs = len(self.names)
        if self.ranges is not None and not (
            self.ranges.shape == (inputs, 2)
            and all(-math.inf < low <= high < math.inf for low, high in self.ranges.tolist())
        ):
            raise InputError("ranges must hold a finite lowest and highest value for each input")
        if self.fraction and self.fraction.coefficients.shape[1] != inputs + 1:
            raise InputError("the fraction must have a column for each input and for the constant")
        at = self.poles.at
        if at is not None and not (len(at) == inputs and np.isfinite(at).all()):
            raise InputError("a pole's place must hold a finite value for each input")
        if self.uncertainty and len(self.uncertainty.r_factor) != len(self.places) + 1:
            raise InputError("the uncertainty must be that of the model's parameters")

    @property
    def places(self) -> Places:
        """The positions among the expression's nodes at which each parameter stands."""
        if self.given_places is None:
            return fitted_constants(self.expression, self.fraction)
        return dict(self.given_places)

    @property
    def parameters(self) -> dict[str, float]:
        """The fitted constants by name. Those of a searched model are c0, c1, ..."""
        nodes = self.expression.nodes
        return {name: nodes[places[0]][1] for name, places in self.places.items()}

    @cached_property
    def _shape(self) -> Shape | None:
        if len(self.used) != 1 or self.ranges is None:
            return None
        (column,) = self.used
        nodes = renumbered(self.expression.nodes, {column: 0})
        return shape_of(nodes, self.places, self.ranges[column].tolist(), self.uncertainty)

    @property
    def shape(self) -> str | None:
        """The name of the standard curve that it is, such as "Michaelis-Menten", if any."""
        return self._shape.name if self._shape else None

    @property
    def shape_formula(self) -> str | None:
        """That curve in its usual parameters, with x for the input."""
        return self._shape.formula if self._shape else None

    @property
    def shape_parameters(self) -> dict[str, Estimate]:
        """Those parameters with their errors, and what follows from them, such as a half-life."""
        return dict(self._shape.parameters) if self._shape else {}

    def expression_over(self, names: Sequence[str]) -> _core.Expression:
        """The expression for a table with these columns. Only its parameters are free."""
        found = match_labels(self.names, names)
        if absent := [self.names[i] for i in self.used if self.names[i] not in found]:
            raise InputError(f"the model needs the columns {listed(absent)}, not {listed(names)}")
        columns = {name: column for column, name in enumerate(names)}
        moves = {old: columns[found[self.names[old]]] for old in self.used}
        nodes = renumbered(self.expression.nodes, moves)
        free = {place for places in self.places.values() for place in places}
        return _core.Expression(nodes, sorted(set(constants_in(nodes)) - free))

    @overload
    def predict(self, X: Any, flag_outside: Literal[False] = False) -> Floats: ...
    @overload
    def predict(self, X: Any, flag_outside: Literal[True]) -> tuple[Floats, NDArray[np.bool_]]: ...
    def predict(self, X: Any, flag_outside: bool = False) -> Any:
        """One value for each row of an array, or of a frame, which is matched by column name.

        With `flag_outside`, the values and the mask that `outside` gives.
        """
        values = self._shortcut(X)
        if values is None:
            X = as_inputs(X, self.names, self.used)
            values = self.expression.evaluate(X)
        return (values, self.outside(X)) if flag_outside else values

    @cached_property
    def _shortcut(self) -> Callable[[object], Floats | None]:
        return self.expression.shortcut(len(self.names))

    def outside(self, X: Any) -> NDArray[np.bool_]:
        """For each row, whether an input that the formula reads is outside its training range."""
        if self.ranges is None:
            raise InputError("this model doesn't record its training ranges; fit it again")
        inputs = as_inputs(X, self.names, self.used)
        inside = np.ones(len(inputs), dtype=bool)
        for column in self.used:
            low, high = self.ranges[column]
            inside &= (inputs[:, column] >= low) & (inputs[:, column] <= high)
        return ~inside

    def derivative(self, name: str) -> Model:
        """The partial derivative by an input, which goes by its column name or its symbol."""
        known = Spellings(self.names).find(str(name))
        if known is None:
            raise InputError(f"the model has no input {name!r}; give one of {listed(self.names)}")
        column = self.names.index(known)
        target = f"d({self.target})/d({self.names[column]})"
        try:
            slope = self.expression.derivative(column, _LARGEST_DERIVATIVE)
        except ValueError:
            limit = f"{_LARGEST_DERIVATIVE:,} nodes"
            raise InputError(f"the derivative would pass the limit of {limit}") from None
        return Model(slope, self.names, target, self.ranges)

    def with_uncertainty(self, X: Any, y: Any, weights: Any = None, dy: Any = None) -> Model:
        """The same model with standard errors and intervals, from the rows it was fitted to.

        With `dy` the errors' size is taken as known. Otherwise it is estimated from the residuals.
        They follow the model's `noise`, and leave out as many of the farthest rows as it has
        outliers.
        """
        check_count(len(self.places))
        data = dataset_over(self.names, self.used, X, y, weights=weights, dy=dy)
        data, noise, has_dy = data.counted_rows(), self.noise or Noise(), data.dy is not None
        if has_dy and noise.grows:
            noise = Noise(outliers=noise.outliers)
        if noise.outliers:
            data = _without_farthest(data, self.expression.evaluate(data.X), noise)
        found = estimate(self.expression, self.places, data, noise)
        if found is None:
            raise InputError("the model or its error isn't finite on all rows; leave those out")
        return replace(self, uncertainty=found, noise=noise.with_size(found.noise, data.y, has_dy))

    @property
    def standard_errors(self) -> dict[str, float]:
        """By parameter. Infinite for one that the data doesn't determine."""
        return dict(zip(self.places, self._known_uncertainty.errors, strict=True))

    @property
    def covariance(self) -> Floats:
        """Of the parameters, in their order. An undetermined one has infinity and NaNs."""
        return self._known_uncertainty.covariance

    @property
    def undetermined(self) -> tuple[str, ...]:
        """The parameters that the data doesn't determine."""
        return tuple(name for name, error in self.standard_errors.items() if error == math.inf)

    @property
    def chi2_per_dof(self) -> float | None:
        """Chi-squared per degree of freedom. None without `dy`."""
        return self._known_uncertainty.chi2_per_dof

    def confidence_interval(self, X: Any, level: float = 0.95) -> tuple[Floats, Floats]:
        """The lower and upper bounds on the true curve at each row."""
        return self._interval(X, level, False, None)

    def prediction_interval(
        self, X: Any, level: float = 0.95, dy: Any = None
    ) -> tuple[Floats, Floats]:
        """The lower and upper bounds on a new measurement at each row.

        `dy` is its uncertainty. By default it is as noisy as a typical training row.
        """
        return self._interval(X, level, True, dy)

    def _interval(self, X: Any, level: float, is_measured: bool, dy: Any) -> tuple[Floats, Floats]:
        X, dy = in_row_order(X=X, dy=dy)
        inputs = as_inputs(X, self.names, self.used)
        known = self._known_uncertainty, self.noise or Noise()
        return intervals.bounds(
            self.expression, self.places, *known, inputs, level, is_measured, dy
        )

    @property
    def _known_uncertainty(self) -> Uncertainty:
        if self.uncertainty is None:
            raise InputError(
                "this model has no uncertainty: get one that has from model.with_uncertainty(X, y)"
            )
        return self.uncertainty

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
        X, tolerance = in_row_order(X=X, tolerance=tolerance)
        tolerance = np.asarray(tolerance, dtype=np.float64)
        if not (tolerance >= 0).all():
            raise InputError("the tolerance must be zero or more")
        inputs = as_inputs(X, self.names, self.used)
        exact = self.expression.evaluate(inputs)
        # No bisection: one more digit can make the error larger.
        for digits in range(at_least, FULL_PRECISION):
            shown = with_constants(self.expression, partial(rounded, digits=digits)).evaluate(
                inputs
            )
            with np.errstate(invalid="ignore", over="ignore"):
                near = (np.abs(shown - exact) <= tolerance) | (shown == exact)
            if (near | (np.isnan(shown) & np.isnan(exact))).all():
                return digits
        return max(at_least, FULL_PRECISION)

    def to_sympy(self) -> sympy.Expr:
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
        about = self.names, self.target, ranges, self.fraction, self.poles
        return self.expression.nodes, *about, self.places, self.uncertainty, self.noise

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

    def _repr_html_(self) -> str:
        from cfr.report import notebook  # which imports this module

        return notebook.equations([self])

    def _repr_latex_(self) -> str:
        from cfr.report import notebook

        return notebook.latex([self])


def _without_farthest(data: Dataset, prediction: Floats, noise: Noise) -> Dataset:
    if noise.outliers >= len(data.y):
        raise InputError(
            "the model has as many outliers as these rows; give those it was fitted to"
        )
    distances = np.abs(noise.standardised(data.y, prediction, data.dy))
    if data.weights is not None:
        distances *= np.sqrt(data.weights)
    return data.take(np.sort(np.argsort(distances)[: -noise.outliers]))


def _restore(nodes: Nodes, *fields: Any) -> Model:
    return Model(_core.Expression(nodes), *fields)
