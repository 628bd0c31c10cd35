"""A model as plain JSON values, and back."""

from typing import Any

from cfr import _core
from cfr.fraction import Fraction
from cfr.model import Model, Poles
from cfr.storage.fields import NUMBER, field

FORMAT = "cfr-model"
VERSION = 1


def to_record(model: Model) -> dict[str, Any]:
    return {
        "names": model.names,
        "target": model.target,
        "expression": [_to_entry(*node) for node in model.expression.nodes],
        "ranges": None if model.ranges is None else model.ranges.tolist(),
        "poles": {"status": model.poles.status, "at": model.poles.at},
        "fraction": model.fraction and _fraction_record(model.fraction),
    }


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
    return Model(
        expression,
        names,
        field(record, "target", str),
        field(record, "ranges", *NUMBER, nesting=2, optional=True),
        fraction,
        Poles(field(poles, "status", str), field(poles, "at", *NUMBER, nesting=1, optional=True)),
    )


def read_expression(record: object) -> _core.Expression:
    entries = field(record, "expression", str, *NUMBER, nesting=2)
    return _core.Expression([_from_entry(entry) for entry in entries])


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
