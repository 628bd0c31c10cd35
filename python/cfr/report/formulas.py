"""A model in words and formulas."""

from collections.abc import Iterable

from cfr.export.excel import excel_formula, input_cell
from cfr.export.latex_names import stand_ins
from cfr.model import Model
from cfr.report.layout import number


def used_columns(models: Iterable[Model]) -> list[int]:
    return sorted({column for model in models for column in model.used})


def name_legend(model: Model, *teammates: Model) -> str:
    used = {model.symbols[column] for column in used_columns([model, *teammates])}
    return ", ".join(f"{key} is {name!r}" for key, name in model.legend.items() if key in used)


def latex_legend(model: Model, *teammates: Model) -> str:
    letters, used = stand_ins(model.names), used_columns([model, *teammates])
    return ", ".join(f"{letters[i]} is {model.names[i]!r}" for i in used if i in letters)


def cell_legend(model: Model, *teammates: Model) -> str:
    used = used_columns([model, *teammates])
    return ", ".join(f"{input_cell(column)} is {model.names[column]!r}" for column in used)


def formula_rows(model: Model, digits: int, rational: bool) -> list[list[str]]:
    """Each notation's name and formula, and any legend under it."""
    names, letters, cells = name_legend(model), latex_legend(model), cell_legend(model)
    excel = excel_formula(model, digits)
    rows = [
        ["NumPy", model.formula("python", digits)],
        ["", names and f"where {names}"],
        ["Rational", model.formula("rational", digits) if rational else ""],
        ["LaTeX", model.formula("latex", digits)],
        ["", letters and f"where {letters}"],
        ["Excel", excel or "none, since it would be past Excel's limits on length and nesting"],
        ["", f"where {cells}" if excel and cells else ""],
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
