"""A model's parameters and their standard errors, for people and for programs."""

import math
from typing import Any

from cfr.model import Model, Result
from cfr.report.layout import Layout, number

UNDER_NOISE_TITLE = "Parameters under the noise that the data supports"

_TITLE = "Parameters (the errors take the formula's form as given)"
_ERROR_DIGITS = 3


def parameter_table(result: Result, digits: int, layout: Layout, title: str = _TITLE) -> str:
    """Nothing for a model that has none, fitted or fixed."""
    model, fixed = result.model, result.options.get("fixed") or {}
    errors = model.standard_errors if model.uncertainty else {}
    rows = []
    for name, value in model.parameters.items():
        error = errors.get(name, math.nan)
        shown = "undetermined" if error == math.inf else number(error, _ERROR_DIGITS)
        rows.append([name, number(value, max(digits, _digits_down_to(error, value))), shown])
    rows += [[name, number(value, digits), "fixed"] for name, value in fixed.items()]
    return layout(title, ["", "value", "standard error"], rows, left=[0]) if rows else ""


def _digits_down_to(error: float, value: float) -> int:
    """A Unix time may need a dozen before its error begins. An exact fit's error is no guide."""
    ratio = abs(value) / error if error > 0 else 0.0
    return math.ceil(math.log10(ratio)) + 1 if 1 < ratio < 1e13 else 0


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
