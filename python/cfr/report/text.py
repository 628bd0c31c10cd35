"""The report that a person reads."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

import numpy as np

from cfr.base.wording import counted
from cfr.model import FrontEntry, Model, Result
from cfr.report import rivals
from cfr.report.digits import DEFAULT_DIGITS, digits_on_rows, rounding_notices, sample
from cfr.report.formulas import formula_rows, pole_status
from cfr.report.headline import effort, subject
from cfr.report.layout import Layout, number, table, truncated
from cfr.report.measure import loss_measure
from cfr.report.noise import noise_rows, second_fit_remark
from cfr.report.outcome import Outcome
from cfr.report.outliers import outlier_table
from cfr.report.parameters import UNDER_NOISE_TITLE, parameter_table, shape_table
from cfr.report.scoring import score_table

_COMPACT_FRONT = 6
_COMPACT_PARAMETERS = 8
_COMPACT_RUNS = 24
_COMPACT_OUTLIERS = 10


def front_title(result: Result, remark: str = "* is the chosen model") -> str:
    return f"Front ({remark}{'; the errors leave out the outliers' * bool(result.outliers)})"


@dataclass(frozen=True)
class Style:
    precision: int | None = None
    verbosity: int = 0
    compact_front: bool = False
    shows_history: bool = False


class TextReport:
    """The sections are tables, which another `layout` can set in another medium."""

    def __init__(self, outcome: Outcome, style: Style, layout: Layout = table) -> None:
        self.layout = layout
        self.outcome, self.result, self.style = outcome, outcome.result, style
        self.digits = style.precision or DEFAULT_DIGITS
        self.sample = sample(outcome.rows.train)

    @property
    def notices(self) -> list[str]:
        model = self.outcome.model
        needed = digits_on_rows(model, self.sample, self.digits)
        return rounding_notices(self.digits_of(model), needed)

    def __str__(self) -> str:
        level, is_search = self.style.verbosity, self.result.is_search
        sections = [
            (self.summary, True),
            (self.settings, level >= 2),
            (self.ranges, level >= 4),
            (self.history, is_search and (level >= 3 or self.style.shows_history)),
            (self.stages, self.result.stages),
            (self.runs, self.result.runs and (level or len(self.result.runs) <= _COMPACT_RUNS)),
            (self.spread, self.result.runs),
            (self.folds, self.result.folds),
            (self.front, is_search),
            (self.rivals, self.result.rivals),
            (self.advice, self.result.rivals),
            (self.model, True),
            (self.parameters, not is_search or self._shows_parameters),
            (self.shape, True),
            (self.outliers, True),
            (self.scores, True),
            (self._second_fit, self.outcome.under_noise),
        ]
        return (
            "\n\n".join(text for section, wanted in sections if wanted and (text := section()))
            + "\n"
        )

    def digits_of(self, model: Model) -> int:
        return self.style.precision or digits_on_rows(model, self.sample, self.digits)

    def _numbers(self, values: Iterable[float]) -> list[str]:
        return [number(value, self.digits) for value in values]

    def _errors(self, values: Iterable[float]) -> list[str]:
        return [self.outcome.measure.cell(value, self.style.precision) for value in values]

    def _cell(self, formula: str) -> str:
        is_cut = self.style.compact_front and self.style.verbosity < 4
        return truncated(formula) if is_cut else formula

    def summary(self) -> str:
        return f"{subject(self.result)} on {self.outcome.rows}\n  {effort(self.result)}"

    def model(self) -> str:
        model = self.outcome.model
        size = (
            f"{counted(model.size, 'node')}, {counted(self.outcome.parameters, 'free parameter')}"
        )
        rows = [
            *formula_rows(model, self.digits_of(model), rational=self.style.verbosity >= 1),
            ["Size", size + (f", depth {model.fraction.depth}" if model.fraction else "")],
            ["Poles", pole_status(model, self.digits)],
        ]
        rows += noise_rows(self.result)
        if length := self.outcome.description_length:
            parts = (f"{name} {number(x, self.digits)}" for name, x in length._asdict().items())
            total = number(length.total, self.digits)
            rows.append(["Description length", f"{total} nats ({', '.join(parts)})"])
        if model.uncertainty and model.chi2_per_dof is not None:
            ratio, free = model.chi2_per_dof, model.uncertainty.degrees_of_freedom
            degrees = f"{counted(free, 'degree')} of freedom"
            rows.append(["Chi-squared/dof", f"{number(ratio, self.digits)} ({degrees})"])
        return self.layout("Model", [], rows, left=[0, 1])

    @property
    def _shows_parameters(self) -> bool:
        model, count = self.outcome.model, self.outcome.parameters
        is_long = model.fraction is not None and count > _COMPACT_PARAMETERS
        return bool(model.uncertainty and count and (self.style.verbosity or not is_long))

    def parameters(self) -> str:
        return parameter_table(self.result, self.digits_of(self.result.model), self.layout)

    def shape(self) -> str:
        return shape_table(self.result, self.digits, self.layout)

    def scores(self) -> str:
        title = "Scores (with the outliers)" if self.result.outliers else "Scores"
        return score_table(self.outcome.scores, self.digits, self.layout, title)

    def outliers(self, most: int = _COMPACT_OUTLIERS, fit: str = "the fit") -> str:
        train = self.outcome.rows.train
        most = len(train.y) if self.style.verbosity else most
        return outlier_table(train, self.result, most, self.digits, self.layout, fit)

    def under_noise(self, most_outliers: int = _COMPACT_OUTLIERS) -> tuple[str, str, str]:
        """Of the second fit, which must be there: a remark, its parameters and its outliers."""
        second = self.outcome.under_noise
        assert second is not None
        report = TextReport(second, self.style, self.layout)
        how = "--obj auto" if second.rows.files else 'objective="auto"'
        digits = report.digits_of(second.model)
        return (
            second_fit_remark(second.result, how),
            parameter_table(second.result, digits, self.layout, UNDER_NOISE_TITLE),
            report.outliers(most_outliers, "that second fit"),
        )

    def _second_fit(self) -> str:
        return "\n\n".join(filter(None, self.under_noise()))

    def rivals(self) -> str:
        labelled = [
            (entry, "*" * (entry is self.result.chosen), rivals.weight_cell(entry))
            for entry in rivals.contenders(self.result)
        ]
        return self._models(rivals.TITLE, ["", "weight"], labelled)

    def advice(self) -> str:
        return rivals.advice(self.result)

    def front(self) -> str:
        front, title = self.result.front, front_title(self.result)
        if self.style.compact_front and not self.style.verbosity and len(front) > _COMPACT_FRONT:
            spaced = np.linspace(0, len(front) - 1, _COMPACT_FRONT).round().astype(int)
            chosen = front.index(self.result.chosen)
            kept = sorted({*spaced.tolist(), chosen})
            remark = f"{len(kept)} of {len(front)} models, all at -v 1; * is the chosen one"
            title = front_title(self.result, remark)
            front = tuple(front[index] for index in kept)
        marks = {entry: "*" if entry is self.result.chosen else "" for entry in front}
        return self._models(title, [""], marks.items())

    def stages(self) -> str:
        stages = self.outcome.stages.items()
        return self._models("Stages", ["depth"], [(s.result.chosen, str(k)) for k, s in stages])

    def _models(
        self,
        title: str,
        headings: list[str],
        labelled: Iterable[tuple[FrontEntry, *tuple[str, ...]]],
    ) -> str:
        errors = [f"{part} {self.outcome.measure.heading}" for part in self.outcome.rows.parts]
        header, rows = [*headings, "size", *errors, "formula"], []
        for entry, *labels in labelled:
            formula = entry.model.formula(precision=self.digits_of(entry.model))
            values = self._errors(self.outcome.errors(entry).values())
            rows.append([*labels, str(entry.size), *values, self._cell(formula)])
        return self.layout(title, header, rows, left=[len(header) - 1])

    def runs(self) -> str:
        has_rounds = self.result.runs[-1].round > 1
        labelled = [
            (run.chosen, f"{'= ' * same}{f'{run.round}: ' * has_rounds}{run.options['seed']}")
            for run, same in zip(self.result.runs, self.result.spread.same_form, strict=True)
        ]
        heading = "round: seed" if has_rounds else "seed"
        return self._models("Runs (= has the chosen form)", [heading], labelled)

    def spread(self) -> str:
        runs, spread = self.result.runs, self.result.spread
        title = f"Spread: {spread.found} of {counted(len(runs), 'run')} found the chosen form"
        if runs[-1].round > 1:
            # Only those are independent of each other.
            first = spread.same_form[: sum(run.round == 1 for run in runs)]
            title += f", {sum(first)} of {len(first)} in the first round"
        rows = [
            [f"{part} {self.outcome.measure.heading}", *self._errors(astuple(each))]
            for part, each in self.outcome.run_errors.items()
        ]
        rows.append(["size", *self._numbers(astuple(spread.size))])
        return self.layout(title, ["", "lowest", "median", "highest"], rows, left=[0])

    def folds(self) -> str:
        by_row = self.outcome.leaves_one_out
        rows = [
            [str(fold.row + 1 if by_row else k), *self._numbers([fold.train_mse, fold.test_mse])]
            for k, fold in enumerate(self.result.folds, 1)
        ]
        rows.append(["mean", *self._numbers(self.outcome.fold_means.values())])
        title = "Leave-one-out folds" if by_row else "Cross-validation folds"
        header = ["training row" if by_row else "fold", "train mse", "test mse"]
        return self.layout(title, header, rows)

    def settings(self) -> str:
        options = self.result.options | {"objective": self.result.objective}
        rows = [
            [name, truncated(str(value))] for name, value in options.items() if value is not None
        ]
        return self.layout("Settings", [], rows, left=[0, 1])

    def history(self) -> str:
        rows, measure = [], loss_measure(self.result)
        for at, error in zip(self.result.history, self.outcome.course, strict=True):
            formula = at.model.formula(precision=self.digits) if at.model else ""
            shown = self._cell(formula)
            value = measure.cell(error, self.style.precision)
            rows.append([f"{at.step:,}", f"{at.seconds:.3f}", str(at.size), value, shown])
        return self.layout(
            "History", ["step", "seconds", "size", measure.heading, "formula"], rows, left=[4]
        )

    def ranges(self) -> str:
        train = self.outcome.rows.train
        rows = [
            [name, *self._numbers([column.min(), column.max()])]
            for name, column in zip(train.names, train.X.T, strict=True)
        ]
        return self.layout("Training ranges", ["input", "lowest", "highest"], rows, left=[0])
