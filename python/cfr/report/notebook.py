"""How models, teams and results appear in Jupyter. They have no rows at hand."""

from collections.abc import Sequence

from cfr.export.latex_names import typeset_names
from cfr.model import Model, Result, TeamResult
from cfr.report import markup
from cfr.report.digits import DEFAULT_DIGITS, digits_in_box
from cfr.report.formulas import legend
from cfr.report.headline import effort, subject
from cfr.report.layout import number
from cfr.report.parameters import parameter_table
from cfr.report.text import FRONT_TITLE


def latex(models: Sequence[Model]) -> str:
    """For a notebook's export to PDF, which can't use HTML."""
    lines = []
    for model in models:
        (target,) = typeset_names([model.target], "y")
        lines.append(f"{target} &= {model.formula('latex', _digits(model))}")
    return r"$\displaystyle \begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}$"


def equations(models: Sequence[Model], caption: str = "") -> str:
    return markup.styled(markup.paragraph(caption), *map(_equation, models))


def team_result_html(result: TeamResult) -> str:
    error = number(result.error, DEFAULT_DIGITS)
    return equations(result.models, f"Team with error {error}; {effort(result)}")


def result_html(result: Result) -> str:
    model = result.model
    figures = f"{result.objective} {number(result.chosen.loss, DEFAULT_DIGITS)}"
    if model.uncertainty and model.chi2_per_dof is not None:
        figures += f", chi-squared/dof {number(model.chi2_per_dof, DEFAULT_DIGITS)}"
    return markup.styled(
        markup.paragraph(f"{subject(result)}, with {figures}; {effort(result)}"),
        markup.notices(result.notices),
        _equation(model),
        parameter_table(result, _digits(model), markup.table),
        _front(result) if result.is_search else "",
    )


def _front(result: Result) -> str:
    rows = [
        [
            "*" if entry is result.chosen else "",
            str(entry.size),
            number(entry.loss, DEFAULT_DIGITS),
            entry.model.formula(precision=_digits(entry.model)),
        ]
        for entry in result.front
    ]
    table = markup.table(FRONT_TITLE, ["", "size", "loss", "formula"], rows, left=[3])
    return table + markup.paragraph(legend([entry.model for entry in result.front]))


def _equation(model: Model) -> str:
    return markup.equation(model, _digits(model))


def _digits(model: Model) -> int:
    return digits_in_box(model, DEFAULT_DIGITS)
