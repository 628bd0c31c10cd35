"""A model as plain JSON values, and back."""

import math
from dataclasses import asdict, replace
from itertools import accumulate
from typing import Any

from cfr import _core
from cfr.expression.parameters import fitted_constants
from cfr.model import Fraction, Model, Noise, Poles, Uncertainty
from cfr.storage.fields import NUMBER, field
from cfr.storage.verification import checksum, rechecked

FORMAT = "cfr-model"
VERSION = 2
MAX_BRACKETS = 10_000


def to_record(model: Model) -> dict[str, Any]:
    record: dict[str, Any] = {
        "names": model.names,
        "target": model.target,
        "expression": [_to_entry(*node) for node in model.expression.nodes],
        "ranges": None if model.ranges is None else model.ranges.tolist(),
        "poles": {"status": model.poles.status, "at": model.poles.at},
        "fraction": model.fraction and _fraction_record(model.fraction),
        "checksum": _claims_checksum(model),
    }
    if model.places != fitted_constants(_core.Expression(model.expression.nodes), model.fraction):
        record["parameters"] = [
            {"name": name, "nodes": nodes} for name, nodes in model.places.items()
        ]
    if model.uncertainty:
        record["uncertainty"] = {
            "at": list(model.parameters.values()),
            "checksum": _formula_checksum(model),
            "triangle": model.uncertainty.r_factor.tolist(),
            "rows": model.uncertainty.rows,
            "dy": model.uncertainty.dy,
        }
    if noise := model.noise:
        record["noise"] = asdict(noise) | {
            "size": noise.size if noise.size < math.inf else None,
            "checksum": _formula_checksum(model),
        }
    return record


def from_record(record: object) -> Model:
    fraction = field(record, "fraction", dict, optional=True)
    return assemble(
        record,
        read_expression(record),
        field(record, "names", str, nesting=1),
        None if fraction is None else _read_fraction(fraction),
    )


def assemble(
    record: object, expression: _core.Expression, names: list[str], fraction: Fraction | None
) -> Model:
    """The model of these parts, with the rest read from the record."""
    poles = field(record, "poles", dict)
    parameters = field(record, "parameters", dict, nesting=1, optional=True)
    model = Model(
        expression,
        names,
        field(record, "target", str),
        field(record, "ranges", *NUMBER, nesting=2, optional=True),
        fraction,
        Poles(field(poles, "status", str), field(poles, "at", *NUMBER, nesting=1, optional=True)),
        None if parameters is None else dict(map(_read_parameter, parameters)),
    )
    known = field(record, "uncertainty", dict, optional=True)
    uncertainty = None if known is None else _read_uncertainty(known, model)
    noise = _read_noise(field(record, "noise", dict, optional=True), model)
    # Some searches certify by means that a file doesn't hold, so an unchanged record is believed.
    if field(record, "checksum", str, optional=True) != _claims_checksum(model):
        checked = rechecked(model)
        # The fraction decides which constants are parameters.
        if checked.places != model.places:
            return checked
        model = checked
    return replace(model, uncertainty=uncertainty, noise=noise)


def _read_noise(record: object, model: Model) -> Noise | None:
    """None if the formula has been edited, since the noise is what that formula left."""
    if record is None or field(record, "checksum", str) != _formula_checksum(model):
        return None
    size = field(record, "size", *NUMBER, optional=True)
    return Noise(
        field(record, "family", str),
        float(field(record, "floor", *NUMBER)),
        math.inf if size is None else float(size),
        field(record, "outliers", int),
        field(record, "is_given", bool),
        field(record, "is_exact", bool),
        float(field(record, "nominal_floor", *NUMBER)),
        field(record, "sign", int),
        float(field(record, "skew", *NUMBER)),
        float(field(record, "row_worth", *NUMBER)),
    )


def _read_uncertainty(record: object, model: Model) -> Uncertainty | None:
    """None if the formula has been edited, which makes it another model's."""
    is_same = field(record, "checksum", str, optional=True) in (None, _formula_checksum(model))
    if not is_same or field(record, "at", *NUMBER, nesting=1) != [*model.parameters.values()]:
        return None
    return Uncertainty(
        field(record, "triangle", *NUMBER, nesting=2),
        field(record, "rows", int),
        field(record, "dy", *NUMBER, optional=True),
    )


def _formula_checksum(model: Model) -> str:
    return checksum(model.expression.nodes, list(model.places.values()))


def _claims_checksum(model: Model) -> str:
    ranges = None if model.ranges is None else model.ranges.tolist()
    fraction = model.fraction and _fraction_record(model.fraction)
    return checksum(model.expression.nodes, ranges, model.poles.status, model.poles.at, fraction)


def _read_parameter(record: object) -> tuple[str, list[int]]:
    return field(record, "name", str), field(record, "nodes", int, nesting=1)


def read_expression(record: object) -> _core.Expression:
    entries = field(record, "expression", str, *NUMBER, nesting=2)
    nodes = [_from_entry(entry) for entry in entries]
    # A prediction holds a block of rows for each operand that waits for its operator.
    waiting = accumulate(1 - _core.OPERATORS[kind] for kind, _ in nodes)
    if max(waiting, default=0) > MAX_BRACKETS:
        raise ValueError(f"the expression's brackets are nested more than {MAX_BRACKETS:,} deep")
    return _core.Expression(nodes)


def _to_entry(kind: str, number: float) -> list[str | float]:
    if kind == "constant":
        return [kind, number]
    return [kind, int(number)] if kind == "variable" else [kind]


def _from_entry(entry: list[Any]) -> tuple[str, float]:
    match entry:
        case ["constant" | "variable" as kind, int(number) | float(number)]:
            return kind, float(number)
        case [str(kind)] if _core.OPERATORS.get(kind):
            return kind, 0.0
    raise ValueError(f"the expression has an unknown node, {entry!r:.40}")


def _fraction_record(fraction: Fraction) -> dict[str, Any]:
    return {
        "coefficients": fraction.coefficients.tolist(),
        "active": fraction.active.tolist(),
        "base": fraction.base,
        "rounding": fraction.rounding,
    }


def _read_fraction(record: object) -> Fraction:
    return Fraction(
        field(record, "coefficients", *NUMBER, nesting=2),
        field(record, "active", bool, nesting=2),
        field(record, "base", *NUMBER, optional=True),
        field(record, "rounding", int),
    )
