"""A result beside its data: the figures that all reports share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from cfr import _core
from cfr.base.typing import Floats
from cfr.base.wording import counted
from cfr.data import Dataset, Roles
from cfr.data.arrays import dataset_over
from cfr.data.roles import ROLES
from cfr.data.scores import finds_noise
from cfr.data.splits import hold_out
from cfr.errors import InputError
from cfr.model import FrontEntry, Model, Result
from cfr.model.description_length import DescriptionLength, description_length
from cfr.model.result import Range
from cfr.report.digits import sample
from cfr.report.formulas import used_columns
from cfr.report.measure import Measure, listing_measure, loss_measure
from cfr.report.noise import second_fit
from cfr.report.scoring import Scores, non_finite_notices, score, scores

Arrays = tuple[Any, ...]
"""X and y, and then the values of any roles, in their order."""


@dataclass(frozen=True)
class Split:
    train: Dataset
    test: Dataset | None
    roles: Roles
    files: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()

    @classmethod
    def given(cls, models: Sequence[Model], train: Arrays, test: Arrays | None = None) -> Split:
        """From Python. The columns of frames are matched to the models' by name."""
        model, keys = models[0], ("X", "y", *ROLES)
        if test is not None and not (isinstance(test, tuple) and 2 <= len(test) <= len(keys)):
            raise InputError(f"test must be a tuple: (X, y), or ({', '.join(keys)})")

        def dataset(arrays: Arrays) -> Dataset:
            named = dict(zip(keys, arrays, strict=False))
            return dataset_over(model.names, used_columns(models), **named)

        return cls(
            dataset(train), dataset(test) if test else None, Roles(model.target, model.names)
        )

    @property
    def parts(self) -> dict[str, Dataset]:
        return {"train": self.train} | ({"test": self.test} if self.test else {})

    def __str__(self) -> str:
        tested = f", testing on {len(self.test.y):,}" if self.test else ""
        return counted(len(self.train.y), "row") + tested


@dataclass(frozen=True)
class Outcome:
    result: Result
    rows: Split
    _errors: dict[FrontEntry, dict[str, float]] = field(default_factory=dict, init=False)
    """Each takes a pass over the rows, and several reports may ask for it."""

    @property
    def model(self) -> Model:
        return self.result.model

    @property
    def parameters(self) -> int:
        return len(self.model.places)

    @property
    def counted_parameters(self) -> int:
        """For aic: all coefficients of a fraction, and those that the used inputs bring along."""
        fraction = self.model.fraction
        own = int(np.count_nonzero(fraction.coefficients)) if fraction else self.parameters
        counts = self.result.options.get("parameter_counts")
        return own + (sum(counts[i] for i in self.model.used) if counts else 0)

    @cached_property
    def predictions(self) -> dict[str, Floats]:
        return {part: self.model.predict(data.X) for part, data in self.rows.parts.items()}

    @property
    def objective(self) -> str:
        """The objective as a score. For the user's own loss, or an open noise, mse stands in."""
        name = self.result.objective
        return name if name in _core.OBJECTIVES and not finds_noise(name) else "mse"

    @cached_property
    def scores(self) -> dict[str, Scores]:
        return {
            part: scores(self.predictions[part], data, self.objective, self.counted_parameters)
            for part, data in self.rows.parts.items()
        }

    @cached_property
    def description_length(self) -> DescriptionLength | None:
        """For a grammar search by unweighted least squares, with Gaussian errors on all rows."""
        train = self.rows.train
        sigmas = {"mse": self.result.options.get("noise_sigma"), "cw": train.dy}
        objective = self.result.objective
        if finds_noise(objective):
            objective = "mse" if train.dy is None else "cw"
        if self.result.method != "grammar" or objective not in sigmas or train.weights is not None:
            return None
        return description_length(self.model, train.X, train.y, sigmas[objective])

    @cached_property
    def measure(self) -> Measure:
        return listing_measure(self.result)

    @cached_property
    def _inliers(self) -> dict[str, Dataset]:
        """Each part of the rows. No test row was examined, so none of those is an outlier."""
        parts, outliers = self.rows.parts, self.result.outliers
        if outliers:
            parts["train"] = hold_out(parts["train"], np.array(outliers))[0]
        return parts

    def errors(self, entry: FrontEntry) -> dict[str, float]:
        """By the `measure`, for each part of the rows."""
        if entry not in self._errors:
            measure, result = self.measure, self.result
            # Another run may have found another noise, and has its loss on that scale.
            is_own = not finds_noise(result.objective) or entry in (*result.front, *result.rivals)
            is_known = is_own and measure == loss_measure(result)
            known = {"train": measure.of_loss(entry.loss)} if is_known else {}
            self._errors[entry] = known | {
                part: measure.on(entry.model.predict(data.X), data)
                for part, data in self._inliers.items()
                if part not in known
            }
        return self._errors[entry]

    def named_errors(self, entry: FrontEntry) -> dict[str, dict[str, float]]:
        """Those errors by name. Beside a scatter stands the mse of all the part's rows."""
        key, noise = self.measure.key, self.result.noise
        named = {part: {key: error} for part, error in self.errors(entry).items()}
        if noise and finds_noise(self.result.objective):
            is_plain = not (noise.grows or noise.is_given or self.result.outliers)
            for part, data in self.rows.parts.items():
                error = named[part][key]
                named[part]["mse"] = (
                    error * error if is_plain else score("mse", entry.model.predict(data.X), data)
                )
        return named

    @cached_property
    def course(self) -> list[float]:
        """The error of each model of the history, by the `loss_measure`.

        A search's losses change their scale with its view of the noise, so those are measured anew.
        """
        history = self.result.history
        if not finds_noise(self.result.objective):
            return [at.loss for at in history]
        rows = sample(self._inliers["train"].counted_rows())
        return [
            self.measure.on(at.model.predict(rows.X), rows) if at.model else math.nan
            for at in history
        ]

    @cached_property
    def stages(self) -> dict[int, Outcome]:
        """The runs of an incremental search, by depth."""
        start = self.result.chosen_run.options.get("start")
        first = start.fraction.depth if start and self.result.stages else 0
        return {
            depth: replace(self, result=replace(stage, options=self.result.options))
            for depth, stage in enumerate(self.result.stages, first)
        }

    @cached_property
    def under_noise(self) -> Outcome | None:
        """A given formula's second fit, where the data contradicts constant noise."""
        second = second_fit(self.result)
        return Outcome(second, self.rows) if second else None

    @property
    def run_errors(self) -> dict[str, Range]:
        """The spread of the runs' errors, for each part of the rows."""
        errors = [self.errors(run.chosen) for run in self.result.runs]
        return {part: Range.of(each[part] for each in errors) for part in self.rows.parts}

    @property
    def leaves_one_out(self) -> bool:
        """As opposed to `folds`, which are known by their numbers."""
        return not self.result.options.get("folds")

    @property
    def fold_means(self) -> dict[str, float]:
        folds = self.result.folds
        return {
            "train_mse": math.fsum(fold.train_mse / len(folds) for fold in folds),
            "test_mse": math.fsum(fold.test_mse / len(folds) for fold in folds),
        }

    @property
    def notices(self) -> list[str]:
        test = self.predictions.get("test")
        return [
            *self.result.notices,
            *([] if test is None else non_finite_notices(test, "test row")),
        ]
