"""Fitting the parameters of a formula that the user gives."""

import math
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from string import ascii_letters
from typing import Any

import numpy as np

from cfr import _core
from cfr.base.typing import Floats
from cfr.base.wording import listed, quoted
from cfr.data import Dataset, as_dataset
from cfr.data.arrays import dataset_over
from cfr.errors import InputError, SearchWarning
from cfr.expression.names import normalised
from cfr.expression.nodes import columns_in
from cfr.expression.parameters import Places, check_count, with_fixed
from cfr.expression.parsing import Parsed, parse_model
from cfr.expression.standard_curves import Curve, curve_named, term_order
from cfr.model import FormulaFit, FrontEntry, Model, Noise
from cfr.model.noise import CONSTANT_NOISE
from cfr.model.uncertainty import estimate, estimate_quickly
from cfr.options import Settings
from cfr.options.common import LOSS, OBJECTIVE, SEED, THREADS, TIME_LIMIT, check_loss
from cfr.options.parameters import BOUNDS, FIXED, START, respelled, starts_and_bounds
from cfr.searches.assessment import expected_rmse, rmse_of
from cfr.searches.job import Job, Notify, Solver

OPTIONS = (
    START,
    BOUNDS,
    FIXED,
    OBJECTIVE,
    LOSS,
    SEED,
    replace(THREADS, help=f"at most so many, of which the descent uses one; {THREADS.help}"),
    replace(TIME_LIMIT, help="seconds of wall time, after which the best fit so far is returned"),
)

_SECONDS_PER_CELL = 4e-9  # Of a pass over rows by nodes, on a slow machine
_MOST_COPIED_CELLS = 1_000_000
_UNFINISHED = {
    "stalled": "the fit has not converged; give other starting values or bounds, or simplify it",
    "time": "the fit has not converged within the time limit",
    "interrupted": "the fit was interrupted before it converged",
}


def fit_formula(
    formula: str | Model,
    X: Any,
    y: Any,
    weights: Any = None,
    dy: Any = None,
    names: Sequence[str] | None = None,
    *,
    start: Mapping[str, float] | None = None,
    bounds: Mapping[str, tuple[float | None, float | None]] | None = None,
    fixed: Mapping[str, float] | None = None,
    objective: str | None = None,
    loss: Callable[[Floats, Floats], Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
) -> FormulaFit:
    """Fit a formula such as "a*x/(b + x)", in which every name but a column's is a parameter.

    For one input, the name of a standard curve will do: "logistic", or "2 gaussians".
    Parameters without a `start` are tried at many values. A Model starts from its own. A fit that
    hasn't converged warns, and on Ctrl-C it returns its best so far.
    """
    started = time.perf_counter()
    options = {"objective": objective, "loss": loss, "seed": seed, "time_limit": time_limit}
    fitter = Fitter(formula, start=start, bounds=bounds, fixed=fixed, threads=threads, **options)
    if isinstance(formula, Model) and names is None:
        data = dataset_over(formula.names, formula.used, X, y, weights=weights, dy=dy)
    else:
        data = as_dataset(X, y, names=names, weights=weights, dy=dy)
    fit = fitter.run(Job(data, fitter.settings, None, started))
    if fit.stop_reason in ("stalled", "time"):
        warnings.warn(_UNFINISHED[fit.stop_reason], SearchWarning, stacklevel=2)
    return fit


class Fitter(Solver):
    """A formula and the options of its fit, as an Engine is a search and its options."""

    def __init__(self, formula: str | Model, **options: Any) -> None:
        if not isinstance(formula, str | Model):
            raise InputError(f"the formula must be text or a Model, not {type(formula).__name__}")
        self.formula = formula
        self.settings = Settings(OPTIONS, options)
        check_loss(self.settings)

    @property
    def declared(self) -> set[str]:
        """The names that the options give as parameters."""
        given = self.settings.given
        return {*given.get("start", ()), *given.get("bounds", ()), *given.get("fixed", ())}

    def curve(self, columns: Sequence[str]) -> Curve | None:
        """The standard curve that the text names, unless it is a column's or a parameter's name."""
        text = self.formula.strip() if isinstance(self.formula, str) else ""
        if "*" in text or "/" in text:  # A closer look would slow a small fit.
            return None
        words = {text, *text.split("-")}
        return curve_named(text) if words.isdisjoint((*columns, *self.declared)) else None

    def run(self, job: Job, notify: Notify | None = None) -> FormulaFit:
        curve = self.curve(job.data.names)
        expression, places, own = _read_curve(curve, job.data) if curve else self._read(job.data)
        options = respelled(list(places), self.settings.as_dict())
        start, low, high = starts_and_bounds(list(places), own, options)
        fixed = options["fixed"] or {}
        if fixed:
            expression, places = with_fixed(expression, places, fixed)
        objective = job.objective
        if notify:
            notify(job.notices())
        front, found, reason, steps, evaluations, keeps_digits = _core.fit_formula(
            expression,
            list(places.values()),
            start,
            low,
            high,
            job.native_data(),
            objective,
            options["seed"],
            _seconds_to_descend(job, expression),
        )
        if not front:
            tried = "any start that was tried" if any(map(math.isnan, start)) else "its start"
            raise InputError(
                f"the formula or its error isn't finite on all rows at {tried}; "
                "give other starting values, or leave out the rows where it is undefined"
            )
        if not keeps_digits:
            raise InputError(
                "the argument of a sine or cosine is so large that it has lost its digits; measure "
                "the input from within its range, or give the frequency a start or bounds"
            )
        expression, poles, loss, *_ = front[0]
        if curve and not self.declared:
            expression = _in_order(expression, places)
        outliers = job.outliers(found)
        errors = _errors(job, expression, places, found, reason in ("time", "interrupted"))
        model = job.model(expression, poles, given_places=places, **errors)
        entry = FrontEntry(model, loss, loss)
        expected = expected_rmse(rmse_of(entry, job), len(job.rows.y), model, is_search=False)
        is_open = model.noise and not (job.finds_noise or model.noise.is_exact)
        notices = [*job.notices(), *_notices(model, reason, job, options["bounds"] or {})]
        return FormulaFit(
            (entry,),
            objective,
            options,
            tuple(notices),
            formula=str(self.formula).strip(),
            fixed=fixed,
            is_standard=curve is not None,
            history=(),
            steps=steps,
            evaluations=evaluations,
            seconds=job.seconds,
            stop_reason=reason,
            outliers=outliers,
            expected_rmse=expected,
            refit=partial(self._under_noise, _kept(job.data)) if is_open else None,
        )

    def _under_noise(self, data: Dataset) -> FormulaFit:
        fitter = Fitter(self.formula, **self.settings.given | {"objective": "auto"})
        return fitter.run(Job(data, fitter.settings))

    def _read(self, data: Dataset) -> tuple[_core.Expression, Places, dict[str, float]]:
        """The formula over the data's columns, its parameters, and any values that they have."""
        formula = self.formula
        if isinstance(formula, Model):
            check_count(len(formula.places))
            return formula.expression_over(data.names), formula.places, formula.parameters
        parsed = _parsed(formula, data.names, data.target, frozenset(self.declared))
        return parsed.expression, parsed.places, {}


def _read_curve(curve: Curve, data: Dataset) -> tuple[_core.Expression, Places, dict[str, float]]:
    curve.check_inputs(data.names)
    return curve.parsed.expression, curve.parsed.places, {}


def _in_order(expression: _core.Expression, places: Places) -> _core.Expression:
    nodes, terms = expression.nodes, defaultdict(list)
    if any(len(own) > 1 for own in places.values()):  # Harmonics have their order already.
        return expression
    for name, (place,) in places.items():
        terms[name.lstrip(ascii_letters + "_")].append(place)
    like = [term for number, term in terms.items() if number and len(term) > 1]
    ordered = sorted(([nodes[place][1] for place in term] for term in like), key=term_order)
    for place, value in zip(chain(*like), chain(*ordered), strict=True):
        nodes[place] = "constant", value
    return _core.Expression(nodes, expression.fixed)


@lru_cache(maxsize=8)
def _parsed(formula: str, names: tuple[str, ...], target: str, declared: frozenset[str]) -> Parsed:
    """A bootstrap fits one formula thousands of times, and reading it takes as long as a fit."""
    parsed = parse_model(formula, names, declared, [target])
    if parsed.target in names:
        raise InputError(f"{quoted(parsed.target)} is an input, so it can't stand before =")
    is_constant = len(parsed.places) > 1 and not columns_in(parsed.expression)
    if is_constant and not set(map(normalised, parsed.places)) <= set(map(normalised, declared)):
        raise InputError(
            f"the formula uses none of the inputs, which are {listed(names)}; "
            "write it in those names, or name the columns"
        )
    return parsed


def _seconds_to_descend(job: Job, expression: _core.Expression) -> float:
    """The rest is for the last pass over all rows."""
    left = job.seconds_left
    return max(left - len(job.rows.y) * len(expression) * _SECONDS_PER_CELL, 0.5 * left)


def _kept(data: Dataset) -> Dataset:
    """The caller may change its arrays before they are needed again. A large table isn't copied."""
    return data.copy() if data.X.size <= _MOST_COPIED_CELLS else data


@np.errstate(all="ignore")
def _errors(
    job: Job,
    expression: _core.Expression,
    places: Places,
    found: _core.NoiseModel | None,
    is_urgent: bool,
) -> dict[str, Any]:
    """The model's uncertainty and noise."""
    inliers = job.inliers(job.outliers(found))
    noise = Noise.from_native(found, inliers.y) if found else CONSTANT_NOISE
    seconds = len(job.rows.y) * (len(expression) + len(places) ** 2 / 4) * _SECONDS_PER_CELL
    method = estimate_quickly if is_urgent or seconds > job.seconds_left else estimate
    uncertainty = method(expression, places, inliers, noise)
    if uncertainty:
        size = uncertainty.noise
    else:
        size = float(noise.residuals(inliers.y, expression.evaluate(inliers.X)).std())
    sized = noise.with_size(size, inliers.y, job.has_dy) if size >= 0 else noise
    return {"uncertainty": uncertainty, "noise": sized if job.is_least_squares else None}


def _notices(model: Model, reason: str, job: Job, bounds: Mapping[str, Any]) -> list[str]:
    objective = job.objective
    notices = [_UNFINISHED[reason]] if reason in _UNFINISHED else []
    if held := [name for name, ends in bounds.items() if model.parameters[name] in ends]:
        notices.append(f"the fit ends at a bound of {listed(held)}, which its errors ignore")
    if model.uncertainty is None:
        return notices
    if undetermined := model.undetermined:
        notices.append(f"the data doesn't determine {listed(undetermined)}")
    if not job.is_least_squares:
        notices.append(f"the standard errors are those of least squares: a guide under {objective}")
    return notices
