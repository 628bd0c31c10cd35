"""The Sol.json layout of CFR 2.5.1.

What that layout has no place for stands under keys of our own, which that program ignores:
"format", "version", "base", "rounding" and "model".
"""

import json
import math
import time
from typing import Any

import numpy as np

from cfr.errors import InputError
from cfr.export.excel import excel_formula
from cfr.expression.fraction import ROUNDINGS
from cfr.model import Fraction, Model
from cfr.storage.fields import NUMBER, field
from cfr.storage.records import FORMAT, VERSION, assemble, read_expression, to_record

_TYPE_TEXTS = ("Continued Fraction", "Continued Logarithm")
# The one trace that CFR 2.5.1 leaves of its -it flag is the start of the Excel equation.
_ROUNDINGS = {name.upper(): number for number, name in enumerate(ROUNDINGS)}


def solution_text(
    model: Model, *, seed: int, objective: str, error: float, fitness: float, penalty: float
) -> str:
    """A fraction model as the text of a Sol.json file, from which `load` gives it back exactly."""
    fraction = model.fraction
    if fraction is None:
        raise InputError("only a continued fraction fits a Sol.json file: use model.save")
    scores = {"error": error, "fitness": fitness, "penalty": penalty}
    solution = _matrix_record(fraction, [*model.names, "constant"]) | {
        key: float(score) if math.isfinite(score) else None for key, score in scores.items()
    }
    solution["objective"] = objective
    if objective == "aic":
        solution["freeParams"] = fraction.parameters

    rest = to_record(model)
    del rest["names"], rest["fraction"]
    # Left out where the matrix implies it, so that editing a coefficient changes the model.
    if model.expression.nodes == fraction.expression().nodes:
        del rest["expression"]

    kind = int(fraction.base is not None)
    document = {
        "date": f"{time.ctime()}\n",
        "equations": {
            "Excel": (excel_formula(model) or "").removeprefix("="),
            "Latex": f"$ {model.formula('latex')} $",
            "Numpy": model.formula("python"),
        },
        "seed": int(seed),
        "solution": solution,
        "type": kind,
        "typeText": _TYPE_TEXTS[kind],
        "format": FORMAT,
        "version": VERSION,
        "base": fraction.base,
        "rounding": fraction.rounding,
        "model": rest,
    }
    return json.dumps(document, indent=4, sort_keys=True, allow_nan=False) + "\n"


def _matrix_record(fraction: Fraction, features: list[str]) -> dict[str, Any]:
    return {
        "base_terms": fraction.rows_per_term,
        "depth": fraction.depth,
        "terms": len(fraction.coefficients),
        "vars": len(features) - 1,
        "features": features,
        "global_mask": [bool(column.any()) for column in fraction.active.T[:-1]] + [True],
        "variables": [
            {
                "active": bool(fraction.active[row, column]),
                "baseTerm": row,
                "name": features[column],
                "value": float(value),
                "varNo": column,
            }
            for (row, column), value in np.ndenumerate(fraction.coefficients)
        ],
    }


def lacks_base(document: dict[str, Any]) -> bool:
    """Whether it is a continued logarithm as CFR 2.5.1 writes one."""
    return "format" not in document and document.get("type") == 1


def read_solution(document: dict[str, Any], base: float | None) -> Model:
    """The model in a Sol.json document. `base` counts only where the document records none."""
    solution = field(document, "solution", dict)
    features = field(solution, "features", str, nesting=1)
    fraction = Fraction(
        *_read_matrix(solution, len(features)), _read_base(document, base), _read_rounding(document)
    )
    if fraction.depth != field(solution, "depth", int):
        raise ValueError("'depth' doesn't match the number of terms")
    if "format" not in document:
        return Model(fraction.expression(), features[:-1], fraction=fraction)
    rest = field(document, "model", dict)
    expression = read_expression(rest) if "expression" in rest else fraction.expression()
    return assemble(rest, expression, features[:-1], fraction)


def _read_matrix(solution: dict[str, Any], columns: int) -> tuple[Any, Any]:
    """The coefficients and their mask."""
    rows = field(solution, "terms", int)
    entries = sorted(
        (
            (field(entry, "baseTerm", int), field(entry, "varNo", int)),
            field(entry, "value", *NUMBER),
            field(entry, "active", bool),
        )
        for entry in field(solution, "variables", dict, nesting=1)
    )
    if not 0 < len(entries) == rows * columns or any(
        place != divmod(index, columns) for index, (place, _, _) in enumerate(entries)
    ):
        raise ValueError("'variables' doesn't hold each coefficient exactly once")
    _, values, active = zip(*entries, strict=True)
    return np.reshape(values, (rows, columns)), np.reshape(active, (rows, columns))


def _read_base(document: dict[str, Any], given: float | None) -> float | None:
    kind = field(document, "type", int)
    if kind not in range(len(_TYPE_TEXTS)):
        raise ValueError(f"'type' is {kind}, and only 0 (fraction) and 1 (logarithm) are supported")
    if kind == 0:
        return None
    return field(document, "base", *NUMBER) if "format" in document else given


def _read_rounding(document: dict[str, Any]) -> int:
    if "format" in document:
        return int(field(document, "rounding", int))
    equations = field(document, "equations", dict, optional=True) or {}
    excel = field(equations, "Excel", str, optional=True) or ""
    return _ROUNDINGS.get(excel.partition("(")[0], 0)
