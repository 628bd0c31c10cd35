"""Recognising a standard curve in a formula of one input, however that is written.

A formula has a curve's shape if the curve can be fitted to its values exactly. The two Jacobians
then say how the curve's parameters move with the formula's, which carries the errors over.
"""

import math
from collections.abc import Iterable, Sequence
from string import digits
from typing import NamedTuple

import numpy as np

from cfr import _core
from cfr.base.typing import Floats
from cfr.expression.nodes import Nodes, columns_in, operators_in, subtree_starts, terms_of
from cfr.expression.parameters import Places
from cfr.expression.standard_curves import STANDARD_CURVES, SUMMED_CURVES, Curve, term_order
from cfr.model.uncertainty import Uncertainty

_FINE_POINTS = 2_000
_POINTS = 32
_EXACT = 1e-9  # Of the values' size
_NO_EFFECT = 1e-7  # Of the effect of one of the formula's parameters
_SAME_BREAK = 0.1
_SPARE_NODES = 4  # Another spelling of a curve may be so much longer.
_MOST_NODES = 200
_MOST_TURNS = 2  # Over more, so few points would also fit a wave's aliases.
_IN_TREND = {"add", "sub", "mul", "neg", "square", "pow"}
_FAMILIES = ({"sin", "cos"}, {"exp", "tanh"}, {"log"}, {"min", "max"}, {"step"})


class Estimate(NamedTuple):
    value: float
    error: float
    """The standard error: 0 if the formula fixes the value, and NaN if it has no uncertainty."""


class Shape(NamedTuple):
    name: str
    formula: str
    """In x, and in the names of the parameters."""
    parameters: dict[str, Estimate]
    """The formula's, and then those that follow from them."""


class _Part(NamedTuple):
    """A formula of variable 0, or one of its terms. It has a list of places for each parameter."""

    nodes: Nodes
    places: dict[str, list[int]]

    @property
    def expression(self) -> _core.Expression:
        return _core.Expression(self.nodes)


class _Match(NamedTuple):
    curve: Curve
    values: Floats
    gradients: Floats
    """A row for each of the curve's parameters, and a column for each of the formula's."""


@np.errstate(all="ignore")
def shape_of(
    nodes: Nodes, places: Places, ends: Sequence[float], uncertainty: Uncertainty | None
) -> Shape | None:
    """For a formula of variable 0, which lies between these ends."""
    if len(nodes) > _MOST_NODES:
        return None
    whole = _part(nodes, places, slice(0, len(nodes)), is_negated=False)
    if match := _first_match(whole, STANDARD_CURVES, ends):
        return _shape(match.curve, [match], uncertainty)
    terms = [_part(nodes, places, *term) for term in terms_of(nodes)]
    if len(terms) == 1:
        return None
    found = [_first_match(term, [curve.term for curve in SUMMED_CURVES], ends) for term in terms]
    pairs = list(zip(terms, found, strict=True))
    if not all(match or operators_in(term.expression) <= _IN_TREND for term, match in pairs):
        return None
    # Beside peaks or waves, an exponential is the trend.
    for curve in reversed(SUMMED_CURVES):
        if like := [match for match in found if match and match.curve == curve.term]:
            rest = [term for term, match in pairs if not (match and match.curve == curve.term)]
            return _shape(
                _summed(curve, len(like), rest),
                sorted(like, key=lambda match: term_order(match.values)),
                uncertainty,
            )
    return None


def _summed(curve: Curve, count: int, rest: Sequence[_Part]) -> Curve:
    total = curve.term.times(count)
    if any(columns_in(part.expression) for part in rest):
        return Curve(f"{total.name} with a trend", f"{total.formula} + trend(x)", total.derived)
    return curve.times(count).with_offset() if rest else total


def _part(nodes: Nodes, places: Places, span: slice, is_negated: bool) -> _Part:
    own = {
        name: [place - span.start for place in each if span.start <= place < span.stop]
        for name, each in places.items()
    }
    return _Part(nodes[span] + [("neg", 0.0)] * is_negated, own)


def _first_match(part: _Part, curves: Iterable[Curve], ends: Sequence[float]) -> _Match | None:
    """With the curve that it was fitted as, or else the one with the fewest parameters."""
    expression = part.expression
    own = {name: part.nodes[each[0]][1] for name, each in part.places.items() if each}
    likely = [curve for curve in curves if _may_be(curve, expression, len(own))]
    points = _telling_points(part.nodes, *ends) if likely else None
    if points is None:
        return None
    own = {name.rstrip(digits): value for name, value in own.items()} | own
    likely.sort(key=lambda c: (not set(c.parsed.places) <= set(own), len(c.parsed.places)))
    return next(filter(None, (_match(part, curve, own, points) for curve in likely)), None)


def _may_be(curve: Curve, expression: _core.Expression, parameters: int) -> bool:
    def functions(each: _core.Expression) -> list[bool]:
        return [not operators_in(each).isdisjoint(kind) for kind in _FAMILIES]

    own, places, *_ = curve.parsed
    return (
        parameters <= len(places)
        and len(expression) <= len(own) + _SPARE_NODES
        and functions(expression) == functions(own)
    )


def _telling_points(nodes: Nodes, low: float, high: float) -> Floats | None:
    """A column of inputs, half of them where the values change. None if those don't, or can't."""
    starts, ends = subtree_starts(nodes), np.array([[low], [high]])
    phases = (nodes[starts[i] : i] for i, (kind, _) in enumerate(nodes) if kind in ("sin", "cos"))
    turns = (np.ptp(_core.Expression(phase).evaluate(ends)) / (2 * math.pi) for phase in phases)
    share = _MOST_TURNS / max([_MOST_TURNS, *turns])
    x = np.linspace(low, low + share * (high - low), _FINE_POINTS)
    y = _core.Expression(nodes).evaluate(x[:, None])
    change = np.cumsum(np.abs(np.diff(y, prepend=y[0])))
    if not 0 < change[-1] < math.inf:
        return None
    way = change / change[-1] + np.linspace(0, 1, _FINE_POINTS)
    return np.asarray(np.interp(np.linspace(0, 2, _POINTS), way, x))[:, None]


def _match(part: _Part, curve: Curve, starts: dict[str, float], X: Floats) -> _Match | None:
    expression = part.expression
    y = expression.evaluate(X)
    if not (np.isfinite(y).all() and y.any()):
        return None
    form, named, *_ = curve.parsed
    places, start = list(named.values()), [starts.get(name, math.nan) for name in named]
    unbounded = [-math.inf] * len(places), [math.inf] * len(places)
    data = _core.Data(X, y, y[:0], y[:0], _core.Box(X[0], X[-1]), None, None)
    front, *_ = _core.fit_formula(form, places, start, *unbounded, data, "mse", 0, math.inf)
    size = np.abs(y).max()
    if not (front and np.abs(front[0][0].evaluate(X) - y).max() <= _EXACT * size):
        return None
    fitted = front[0][0]
    theirs = _core.jacobian(fitted, places, X)
    ours = np.zeros((len(X), len(part.places)))
    used = [column for column, each in enumerate(part.places.values()) if each]
    ours[:, used] = _core.jacobian(expression, list(filter(None, part.places.values())), X)
    values = np.array([fitted.nodes[place][1] for place, *_ in places])
    if "step" in operators_in(form):
        ours, theirs = _with_break_row(part, ours, theirs, values)
    effects = np.abs(theirs).max(axis=0)
    if not (np.isfinite(ours).all() and np.isfinite(effects).all() and effects.all()):
        return None
    moves = np.linalg.lstsq(theirs / effects, ours)[0]
    moves[np.abs(moves) <= _NO_EFFECT * np.abs(ours).max(axis=0)] = 0
    values[np.abs(values) * effects <= _EXACT * size] = 0
    return _Match(curve, values, moves / effects[:, None])


def _with_break_row(
    part: _Part, ours: Floats, theirs: Floats, values: Floats
) -> tuple[Floats, Floats]:
    """A break has no slope, so one more row of the Jacobians says how ours moves the curve's.

    The points place that only roughly, so it also takes our value, if one of ours is so near.
    """
    own = np.array([part.nodes[each[0]][1] if each else math.nan for each in part.places.values()])
    is_break = ~theirs.any(axis=0)
    place = values[is_break].sum()
    is_near = np.isclose(np.abs(own), abs(place), rtol=_SAME_BREAK) & ~ours.any(axis=0)
    signs = np.where(is_near, np.sign(own * place), 0)
    if is_near.sum() == 1:
        values[is_break] = (signs * own)[is_near]
    return np.vstack([ours, signs]), np.vstack([theirs, is_break])


def _shape(curve: Curve, matches: Sequence[_Match], uncertainty: Uncertainty | None) -> Shape:
    fitted: dict[str, Estimate] = {}
    for number, (own, values, gradients) in enumerate(matches, 1):
        errors = (
            uncertainty.errors_of(gradients).tolist() if uncertainty else [math.nan] * len(values)
        )
        suffix = str(number) if len(matches) > 1 else ""
        for name, value, error in zip(own.parsed.places, values.tolist(), errors, strict=True):
            fitted[name + suffix] = Estimate(value, error)
    derived = {}
    for name, (value, error) in fitted.items():
        for title, stem, factor, power in curve.derived:
            if name.rstrip(digits) == stem and factor * value > 0:
                quantity = factor * value if power > 0 else factor / value
                derived[title + name.removeprefix(stem)] = Estimate(
                    quantity, quantity * error / abs(value)
                )
    return Shape(curve.name, curve.formula, fitted | derived)
