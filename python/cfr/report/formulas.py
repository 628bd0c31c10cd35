"""A model in words and formulas."""

from collections.abc import Iterable, Sequence

from cfr.export.excel import excel_formula, input_cell
from cfr.export.latex_names import stand_ins
from cfr.model import Model
from cfr.report.layout import number


def used_columns(models: Iterable[Model]) -> list[int]:
    return sorted({column for model in models for column in model.used})


def where(meanings: Sequence[str]) -> str:
    return f"where {', '.join(meanings)}" if meanings else ""


def legend(models: Sequence[Model], format: str = "python") -> str:
    """What stands for the inputs of some models of the same inputs, if not their own names."""
    names, used = models[0].names, used_columns(models)
    aliases = {i: symbol for i, symbol in enumerate(models[0].symbols) if symbol != names[i]}
    if format in ("excel", "latex"):
        aliases = {i: input_cell(i) for i in used} if format == "excel" else stand_ins(names)
    return where([f"{aliases[i]} is {names[i]!r}" for i in used if i in aliases])


def formula_rows(model: Model, digits: int, rational: bool) -> list[list[str]]:
    """Each notation's name and formula, and any legend under it."""
    excel = excel_formula(model, digits)
    rows = [
        ["NumPy", model.formula("python", digits)],
        ["", legend([model])],
        ["Rational", model.formula("rational", digits) if rational else ""],
        ["LaTeX", model.formula("latex", digits)],
        ["", legend([model], "latex")],
        ["Excel", excel or "none, since it would be past Excel's limits on length and nesting"],
        ["", legend([model], "excel") if excel else ""],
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
