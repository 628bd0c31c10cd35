"""How well some rows determine a formula's parameters, to first order."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cfr import _core
from cfr.base.typing import Floats
from cfr.data import Dataset
from cfr.errors import InputError
from cfr.expression.nodes import operators_in
from cfr.expression.parameters import Places
from cfr.model.noise import Noise

# A combination of parameters with less effect than this, relative to each one's, is only rounding.
_NO_EFFECT = 1e-13

_BLOCK_CELLS = 2**19


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Uncertainty:
    """The factor R of [J r] = QR, for the weighted Jacobian and residuals of so many rows.

    A covariance matrix would square its condition, and lose all digits on inputs such as Unix
    times. `dy` is the rows' typical uncertainty, if they had any.
    """

    r_factor: Floats
    rows: int
    dy: float | None
    errors: tuple[float, ...] = field(init=False)
    """Of the parameters. Infinite for those that the rows don't determine."""
    degrees_of_freedom: int = field(init=False)
    _axes: Floats = field(init=False)
    """Directions in which the parameters are independent, each over its effect on the fit."""
    _rank: int = field(init=False)
    """How many of them have an effect. They come first."""
    _residual_sd: float = field(init=False)
    """Of the weighted residuals. Infinite if the parameters could fit any rows."""

    def __init__(self, r_factor: ArrayLike, rows: int, dy: float | None) -> None:
        r_factor = np.array(r_factor, dtype=np.float64)
        is_square = r_factor.ndim == 2 and r_factor.shape[0] == r_factor.shape[1] > 0
        has_scale = dy is None or 0 < dy < math.inf
        if not (is_square and np.isfinite(r_factor).all() and 0 < rows < 2**63 and has_scale):
            raise InputError("an uncertainty needs a finite square factor, rows and a positive dy")
        r_factor.flags.writeable = False
        axes, lengths, residuals = _core.regular_inverse(r_factor, _NO_EFFECT)
        rank = len(r_factor) - 1
        if len(lengths) < rank:
            axes, rank = _principal_axes(r_factor[:-1, :-1])
        free = max(rows - rank, 0)
        residual_sd = residuals / math.sqrt(free) if free else math.inf
        state = vars(self)
        state.update(r_factor=r_factor, rows=rows, dy=dy, degrees_of_freedom=free)
        state.update(_axes=axes, _rank=rank, _residual_sd=residual_sd)
        scale = self._scale
        errors = [scale * each for each in lengths] or self._lengths(axes).tolist()
        state.update(errors=tuple(errors))

    @property
    def _scale(self) -> float:
        return self._residual_sd if self.dy is None else 1.0

    @property
    def noise(self) -> float:
        """The standard deviation of a typical row's measurement."""
        return self._residual_sd if self.dy is None else self.dy

    @property
    def chi2_per_dof(self) -> float | None:
        if self.dy is None:
            return None
        return self._residual_sd * self._residual_sd if self.degrees_of_freedom else math.nan

    @np.errstate(all="ignore")
    def errors_of(self, gradients: Floats) -> Floats:
        """The standard errors of quantities that have these rows as derivatives."""
        return self._lengths(gradients @ self._axes)

    @np.errstate(all="ignore")
    def _lengths(self, moves: Floats) -> Floats:
        """Infinite where a direction without effect would outweigh all the others."""
        rank, scale = self._rank, self._scale
        seen = _row_lengths(moves[:, :rank])
        errors = seen * scale if scale < math.inf else np.where(seen > 0, math.inf, 0.0)
        if rank < moves.shape[1]:
            errors[_row_lengths(moves[:, rank:]) > seen] = math.inf
        return errors

    @property
    @np.errstate(all="ignore")
    def covariance(self) -> Floats:
        factor = self._axes[:, : self._rank] * self._scale
        covariance: Floats = factor @ factor.T
        unknown = np.isinf(self.errors)
        covariance[unknown] = covariance[:, unknown] = math.nan
        covariance[unknown, unknown] = math.inf
        return covariance

    def _state(self) -> tuple[Any, ...]:
        return self.r_factor.tolist(), self.rows, self.dy

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Uncertainty) and self._state() == other._state()

    def __reduce__(self) -> tuple[Any, ...]:
        return Uncertainty, self._state()


def _principal_axes(factor: Floats) -> tuple[Floats, int]:
    """For a factor that may be singular: the axes, and how many of them have an effect."""
    units = _row_lengths(factor.T)
    units[units < 1e-280] = 1.0
    _, effects, directions = np.linalg.svd(factor / units)
    axes = (directions / units).T / np.maximum(effects, _NO_EFFECT)
    return axes, int((effects > _NO_EFFECT).sum())


def _row_lengths(values: Floats) -> Floats:
    """In any units. Squares are much quicker for many rows, where they are in range."""
    if len(values) > 100:
        squares = np.einsum("ij,ij->i", values, values)
        if ((squares > 1e-280) & (squares < 1e280)).all():
            return np.sqrt(squares)
    return np.asarray(np.hypot.reduce(values, axis=1, initial=0.0))


def row_blocks(rows: int, places: Places) -> Iterator[slice]:
    """The Jacobian only ever exists in blocks."""
    step = 256 + _BLOCK_CELLS // (len(places) + 1)
    return (slice(first, first + step) for first in range(0, rows, step))


def typical_size(dy: Floats) -> float:
    """The root mean square, in any units."""
    largest = float(dy.max())
    return largest * math.sqrt(np.square(dy / largest).mean())


def estimate(
    expression: _core.Expression,
    places: Places,
    data: Dataset,
    noise: Noise,
    fitted_rows: int | None = None,
) -> Uncertainty | None:
    """None if an error isn't finite. The rows may be a sample that stands for `fitted_rows`.

    The residuals are on the scale on which the noise is the same everywhere.
    """
    data = data.counted_rows()
    rows, width = len(data.y), len(places) + 1
    if not rows:
        return None
    scale, typical = np.ones(rows), None
    if data.weights is not None:
        scale = data.weights / data.weights.max()
        scale = np.sqrt(scale / scale.mean())
    if data.dy is not None:
        with np.errstate(over="ignore"):
            scale /= data.dy
        typical = typical_size(data.dy)
    r_factor, positions = np.zeros((width, width)), list(places.values())

    def weighted(block: slice) -> tuple[Floats, Floats, Floats]:
        X, y, factors = data.X[block], data.y[block], scale[block]
        if not noise.grows:
            return X, y, factors
        # The working response, whose weighted errors are those on the noise's scale
        values = expression.evaluate(X)
        growth = noise.growth(values)
        with np.errstate(all="ignore"):
            return X, values + growth * noise.residuals(y, values), factors / growth

    for block in row_blocks(rows, places):
        r_factor = _core.qr_update(r_factor, expression, positions, *weighted(block))
    if "step" in operators_in(expression) and np.isfinite(r_factor).all():
        all_rows = weighted(slice(None))
        errors = np.array([_core.break_error(expression, own, *all_rows) for own in positions])
        r_factor = _with_breaks(r_factor, errors, rows if typical is None else None)
    if noise.row_worth < 1:
        r_factor[:, :-1] *= math.sqrt(noise.row_worth)
    if fitted_rows:
        r_factor *= math.sqrt(fitted_rows / rows)
    try:
        return Uncertainty(r_factor, int(fitted_rows or rows), typical)
    except InputError:
        return None


def _with_breaks(r_factor: Floats, errors: Floats, rows: int | None) -> Floats:
    """A break has no slope, so it joins the factor as a measurement of its own with that error.

    The noise is estimated from so many rows, unless it is known.
    """
    noise = 1.0 if rows is None else abs(r_factor[-1, -1]) / math.sqrt(max(rows - len(errors), 1))
    own = np.diag(np.where(r_factor[:, :-1].any(axis=0), 0.0, noise / errors))
    return np.asarray(np.linalg.qr(np.vstack([r_factor, np.pad(own, ((0, 0), (0, 1)))]), mode="r"))


def estimate_quickly(
    expression: _core.Expression,
    places: Places,
    data: Dataset,
    noise: Noise,
    fitted_rows: int | None = None,
) -> Uncertainty | None:
    """From as many rows as a few milliseconds allow. None for hundreds of parameters.

    `fitted_rows` is the number of rows that the constants were fitted on, if that isn't all.
    """
    count, total = len(places), len(data.y)
    if fitted_rows is None:
        fitted_rows = total if data.weights is None else int(np.count_nonzero(data.weights))
    row_work = 30 + 4 * data.X.shape[1] + 2 * len(expression) + count * count // 4
    affordable = 20_000_000 // row_work
    if count > 200 or affordable < min(total, 4 * count):
        return None
    return estimate(expression, places, evenly_sampled(data, affordable), noise, fitted_rows)


def evenly_sampled(data: Dataset, most: int) -> Dataset:
    return data if len(data.y) <= most else data.take(even_sample(len(data.y), most))


def even_sample(rows: int, most: int) -> NDArray[np.int_]:
    """One row from each stretch, at places that no periodic order of the rows can fall in with."""
    stretches = np.arange(min(rows, most))
    if rows <= most:
        return stretches
    offsets = stretches * (math.sqrt(5) - 1) / 2 % 1
    return np.asarray((stretches + offsets) * (rows / most), dtype=np.int_)
