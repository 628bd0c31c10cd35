"""A model's parameters and their standard errors, for people and for programs."""

import math
from typing import Any

from cfr.model import FormulaFit, Model, Result
from cfr.report.layout import Layout, number

UNDER_NOISE_TITLE = "Parameters under the noise that the data supports"

_TITLE = "Parameters (the errors take the formula's form as given)"
_HEADER = ["", "value", "standard error"]
_ERROR_DIGITS = 3


def parameter_table(result: Result, digits: int, layout: Layout, title: str = _TITLE) -> str:
    """Nothing for a model that has none, fitted or fixed."""
    model, fixed = result.model, result.options.get("fixed") or {}
    errors = model.standard_errors if model.uncertainty else {}
    rows = [
        _row(name, value, errors.get(name, math.nan), digits)
        for name, value in model.parameters.items()
    ]
    rows += [[name, number(value, digits), "fixed"] for name, value in fixed.items()]
    return layout(title, _HEADER, rows, left=[0]) if rows else ""


def shape_table(result: Result, digits: int, layout: Layout) -> str:
    """A standard curve's usual parameters, but for those that the model's own table has."""
    model = result.model
    if not _shows_shape(result) or model.shape is None:
        return ""
    rows = [
        _row(name, value, error, digits) if error else [name, number(value, digits), "exact"]
        for name, (value, error) in model.shape_parameters.items()
        if name not in model.places
    ]
    symbol = model.symbols[model.used[0]]
    meaning = "" if symbol == "x" else f", where x is {symbol}"
    title = f"Shape: {model.shape}, {model.shape_formula}{meaning}"
    return layout(title, _HEADER if rows else [], rows, left=[0])


def _shows_shape(result: Result) -> bool:
    """Who gives a formula has chosen its parameters, and recognising it would outlast its fit."""
    if isinstance(result, FormulaFit):
        return result.is_standard
    return result.stop_reason != "interrupted"


def _row(name: str, value: float, error: float, digits: int) -> list[str]:
    shown = "undetermined" if error == math.inf else number(error, _ERROR_DIGITS)
    return [name, number(value, max(digits, _digits_down_to(error, value))), shown]


def _digits_down_to(error: float, value: float) -> int:
    """A Unix time may need a dozen before its error begins. An exact fit's error is no guide."""
    ratio = abs(value) / error if error > 0 else 0.0
    return math.ceil(math.log10(ratio)) + 1 if 1 < ratio < 1e13 else 0


def shape_document(result: Result) -> dict[str, Any] | None:
    model = result.model
    if not _shows_shape(result) or model.shape is None:
        return None
    return {
        "name": model.shape,
        "formula": model.shape_formula,
        "parameters": [
            {"name": name, "value": value, "standard_error": error}
            for name, (value, error) in model.shape_parameters.items()
        ],
    }


def parameter_document(model: Model) -> dict[str, Any]:
    if model.uncertainty is None:
        return dict.fromkeys(["parameter_table", "degrees_of_freedom", "chi2_per_dof"])
    errors = model.standard_errors
    return {
        "parameter_table": [
            {
                "name": name,
                "value": value,
                "standard_error": errors[name],
                "determined": errors[name] < math.inf,
            }
            for name, value in model.parameters.items()
        ],
        "degrees_of_freedom": model.uncertainty.degrees_of_freedom,
        "chi2_per_dof": model.chi2_per_dof,
    }
