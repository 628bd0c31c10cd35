"""A model in words and formulas."""

from collections.abc import Iterable

from cfr.export.excel import input_cell
from cfr.model import Model
from cfr.report.layout import number


def used_columns(models: Iterable[Model]) -> list[int]:
    return sorted({column for model in models for column in model.used})


def name_legend(model: Model, *teammates: Model) -> str:
    used = {model.symbols[column] for column in used_columns([model, *teammates])}
    return ", ".join(f"{key} is {name!r}" for key, name in model.legend.items() if key in used)


def cell_legend(model: Model, *teammates: Model) -> str:
    used = used_columns([model, *teammates])
    return ", ".join(f"{input_cell(column)} is {model.names[column]!r}" for column in used)


def formula_rows(model: Model, digits: int, rational: bool) -> list[list[str]]:
    """Each notation's name and formula, and any legend under it."""
    names, cells = name_legend(model), cell_legend(model)
    rows = [
        ["NumPy", model.formula("python", digits)],
        ["", names and f"where {names}"],
        ["Rational", model.formula("rational", digits) if rational else ""],
        ["LaTeX", model.formula("latex", digits)],
        ["Excel", model.formula("excel", digits)],
        ["", cells and f"where {cells}"],
    ]
    return [row for row in rows if row[1]]


def pole_status(model: Model, digits: int) -> str:
    status, at = model.poles.status, model.poles.at
    if status == "none":
        return "none within the training ranges (certified)"
    if status == "unknown":
        return "not ruled out within the training ranges"
    place = at and ", ".join(f"{model.symbols[i]} = {number(at[i], digits)}" for i in model.used)
    return "one lies within the training ranges" + (f", near {place}" if place else "")
