"""How models, teams and results appear in Jupyter. They have no rows at hand."""

from collections.abc import Sequence

from cfr.base.wording import shortened
from cfr.export.latex_names import typeset_names
from cfr.model import FrontEntry, Model, Result, TeamResult
from cfr.report import markup, rivals
from cfr.report.digits import DEFAULT_DIGITS, digits_in_box
from cfr.report.formulas import legend
from cfr.report.headline import effort, subject
from cfr.report.layout import number
from cfr.report.measure import loss_measure
from cfr.report.noise import noise_sentences, second_fit, second_fit_remark
from cfr.report.parameters import UNDER_NOISE_TITLE, parameter_table, shape_table
from cfr.report.text import front_title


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
    model, measure = result.model, loss_measure(result)
    figures = f"{measure.heading} {_error(result, result.chosen)}"
    if model.uncertainty and model.chi2_per_dof is not None:
        figures += f", chi-squared/dof {number(model.chi2_per_dof, DEFAULT_DIGITS)}"
    entries = (*result.front, *result.rivals) if result.is_search else ()
    return markup.styled(
        markup.paragraph(f"{subject(result)}, with {figures}; {effort(result)}"),
        markup.notices(result.notices),
        _equation(model),
        markup.paragraph(noise_sentences(result)),
        _outliers(result),
        parameter_table(result, _digits(model), markup.table),
        shape_table(result, DEFAULT_DIGITS, markup.table),
        _second_fit(result),
        _rivals(result) if result.rivals else "",
        _models(result, front_title(result), result.front) if result.is_search else "",
        markup.paragraph(legend([entry.model for entry in entries])) if entries else "",
    )


def _outliers(result: Result) -> str:
    if not result.outliers:
        return ""
    return markup.paragraph(f"Outliers, by index from 0: {shortened(result.outliers)}.")


def _second_fit(result: Result) -> str:
    second = second_fit(result)
    if second is None:
        return ""
    table = parameter_table(second, _digits(second.model), markup.table, UNDER_NOISE_TITLE)
    remark = second_fit_remark(second, 'objective="auto"')
    return table + markup.paragraph(remark) + _outliers(second)


def _rivals(result: Result) -> str:
    table = _models(result, rivals.TITLE, rivals.contenders(result), is_weighed=True)
    return table + markup.paragraph(rivals.advice(result))


def _models(
    result: Result, title: str, entries: Sequence[FrontEntry], is_weighed: bool = False
) -> str:
    rows = [
        [
            "*" if entry is result.chosen else "",
            *[rivals.weight_cell(entry)] * is_weighed,
            str(entry.size),
            _error(result, entry),
            entry.model.formula(precision=_digits(entry.model)),
        ]
        for entry in entries
    ]
    header = ["", *["weight"] * is_weighed, "size", loss_measure(result).heading, "formula"]
    return markup.table(title, header, rows, left=[len(header) - 1])


def _error(result: Result, entry: FrontEntry) -> str:
    measure = loss_measure(result)
    return measure.cell(measure.of_loss(entry.loss))


def _equation(model: Model) -> str:
    return markup.equation(model, _digits(model))


def _digits(model: Model) -> int:
    return digits_in_box(model, DEFAULT_DIGITS)
