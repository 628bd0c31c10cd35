"""The report that a person reads."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cfr.data.wording import counted
from cfr.fitting import FormulaFit
from cfr.model import Model
from cfr.report.digits import DEFAULT_DIGITS, digits_on_rows, rounding_notices, sample
from cfr.report.formulas import formula_rows, pole_status
from cfr.report.layout import number, shortened, table
from cfr.report.outcome import Outcome
from cfr.report.parameters import parameter_table
from cfr.report.scoring import score_table
from cfr.result import FrontEntry
from cfr.searches.methods import METHODS

_COMPACT_FRONT = 6
_COMPACT_PARAMETERS = 8
_STOPS = {
    "steps": "all steps done",
    "work": "budget used",
    "time": "time limit reached",
    "converged": "no more progress",
    "exact": "exact fit",
    "complete": "search complete",
    "interrupted": "interrupted, so this is the best so far",
}
_VISITED = {"grammar": "model", "mcts": "playout"}


@dataclass(frozen=True)
class Style:
    precision: int | None = None
    verbosity: int = 0
    compact_front: bool = False
    shows_history: bool = False


class TextReport:
    def __init__(self, outcome: Outcome, style: Style) -> None:
        self.outcome, self.result, self.style = outcome, outcome.result, style
        self.digits = style.precision or DEFAULT_DIGITS
        self.sample = sample(outcome.rows.train)

    @property
    def notices(self) -> list[str]:
        model = self.outcome.model
        needed = digits_on_rows(model, self.sample, self.digits)
        return rounding_notices(self._digits_of(model), needed)

    def __str__(self) -> str:
        level = self.style.verbosity
        is_search = not isinstance(self.result, FormulaFit)
        sections = [
            (self._summary, True),
            (self._settings, level >= 2),
            (self._ranges, level >= 4),
            (self._history, is_search and (level >= 3 or self.style.shows_history)),
            (self._stages, self.result.stages),
            (self._folds, self.result.folds),
            (self._front, is_search),
            (self._model, True),
            (self._parameters, not is_search or self._shows_parameters),
            (self._scores, True),
        ]
        return "\n\n".join(section() for section, wanted in sections if wanted) + "\n"

    def _digits_of(self, model: Model) -> int:
        return self.style.precision or digits_on_rows(model, self.sample, self.digits)

    def _numbers(self, values: Iterable[float]) -> list[str]:
        return [number(value, self.digits) for value in values]

    def _cell(self, formula: str) -> str:
        is_cut = self.style.compact_front and self.style.verbosity < 4
        return shortened(formula) if is_cut else formula

    def _summary(self) -> str:
        result, rows = self.result, self.outcome.rows
        if isinstance(result, FormulaFit):
            state = "converged" if result.converged else "NOT CONVERGED"
            return (
                f"Fit of {result.formula} to {rows.roles.target!r} on {rows}\n"
                f"  {counted(result.steps, 'step')} in {result.seconds:.2f} s: {state}"
            )
        noun = _VISITED.get(self.outcome.method)
        visited = f"{counted(result.visited, noun)}, " if noun else ""
        return (
            f"{METHODS[self.outcome.method].title} of {rows.roles.target!r} on {rows}\n"
            f"  {visited}{counted(result.steps, 'step')} and "
            f"{counted(result.evaluations, 'evaluation')} "
            f"in {result.seconds:.2f} s: {_STOPS.get(result.stop_reason, result.stop_reason)}"
        )

    def _model(self) -> str:
        model = self.outcome.model
        size = (
            f"{counted(model.size, 'node')}, {counted(self.outcome.parameters, 'free parameter')}"
        )
        rows = [
            *formula_rows(model, self._digits_of(model), rational=self.style.verbosity >= 1),
            ["Size", size + (f", depth {model.fraction.depth}" if model.fraction else "")],
            ["Poles", pole_status(model, self.digits)],
        ]
        if length := self.outcome.description_length:
            parts = (f"{name} {number(x, self.digits)}" for name, x in length._asdict().items())
            total = number(length.total, self.digits)
            rows.append(["Description length", f"{total} nats ({', '.join(parts)})"])
        if model.uncertainty and model.chi2_per_dof is not None:
            ratio, free = model.chi2_per_dof, model.uncertainty.degrees_of_freedom
            degrees = f"{counted(free, 'degree')} of freedom"
            rows.append(["Chi-squared/dof", f"{number(ratio, self.digits)} ({degrees})"])
        return table("Model", [], rows, left=[0, 1])

    @property
    def _shows_parameters(self) -> bool:
        model, count = self.outcome.model, self.outcome.parameters
        is_long = model.fraction is not None and count > _COMPACT_PARAMETERS
        return bool(model.uncertainty and count and (self.style.verbosity or not is_long))

    def _parameters(self) -> str:
        fixed = self.result.fixed if isinstance(self.result, FormulaFit) else {}
        return parameter_table(self.outcome.model, self._digits_of(self.outcome.model), fixed)

    def _scores(self) -> str:
        return score_table(self.outcome.scores, self.digits)

    def _front(self) -> str:
        front, title = self.result.front, "Front (* is the chosen model)"
        if self.style.compact_front and not self.style.verbosity and len(front) > _COMPACT_FRONT:
            spaced = np.linspace(0, len(front) - 1, _COMPACT_FRONT).round().astype(int)
            chosen = front.index(self.result.chosen)
            kept = sorted({*spaced.tolist(), chosen})
            title = f"Front ({len(kept)} of {len(front)} models, all at -v 1; * is the chosen one)"
            front = tuple(front[index] for index in kept)
        marks = {entry: "*" if entry is self.result.chosen else "" for entry in front}
        return self._models(title, "", marks.items())

    def _stages(self) -> str:
        stages = self.outcome.stages.items()
        return self._models("Stages", "depth", [(s.result.chosen, str(k)) for k, s in stages])

    def _models(self, title: str, heading: str, labelled: Iterable[tuple[FrontEntry, str]]) -> str:
        errors = [f"{part} {self.outcome.measure}" for part in self.outcome.rows.parts]
        header, rows = [heading, "size", *errors, "formula"], []
        for entry, label in labelled:
            formula = entry.model.formula(precision=self._digits_of(entry.model))
            values = self._numbers(self.outcome.errors(entry).values())
            rows.append([label, str(entry.size), *values, self._cell(formula)])
        return table(title, header, rows, left=[len(header) - 1])

    def _folds(self) -> str:
        rows = [
            [str(fold.row + 1), *self._numbers([fold.train_mse, fold.test_mse])]
            for fold in self.result.folds
        ]
        rows.append(["mean", *self._numbers(self.outcome.fold_means.values())])
        return table("Leave-one-out folds", ["training row", "train mse", "test mse"], rows)

    def _settings(self) -> str:
        options = self.result.options | {"objective": self.result.objective}
        rows = [
            [name, shortened(str(value))] for name, value in options.items() if value is not None
        ]
        return table("Settings", [], rows, left=[0, 1])

    def _history(self) -> str:
        rows = []
        for at in self.result.history:
            formula = at.model.formula(precision=self.digits) if at.model else ""
            shown = self._cell(formula)
            loss = number(at.loss, self.digits)
            rows.append([f"{at.step:,}", f"{at.seconds:.3f}", str(at.size), loss, shown])
        return table("History", ["step", "seconds", "size", "loss", "formula"], rows, left=[4])

    def _ranges(self) -> str:
        train = self.outcome.rows.train
        rows = [
            [name, *self._numbers([column.min(), column.max()])]
            for name, column in zip(train.names, train.X.T, strict=True)
        ]
        return table("Training ranges", ["input", "lowest", "highest"], rows, left=[0])
