"""A search's start, in the terms of its data."""

from dataclasses import replace
from typing import Any

import numpy as np

from cfr import _core
from cfr.base.wording import listed
from cfr.errors import InputError
from cfr.expression.nodes import operators_in, with_squares
from cfr.expression.parsing import parse_model
from cfr.model import Fraction, FrontEntry, Model, Result
from cfr.model.result import front_of
from cfr.searches.fitting import Fitter
from cfr.searches.job import Job

_LARGEST_START = 10_000  # Of a tree, whose search takes the square of its size
_FITTING_SHARE = 0.3  # Of the time limit
_ROUNDING = 1e-9


def as_model(start: Model | str, job: Job) -> Model:
    """Over the job's columns. A formula's named parameters are fitted first."""
    data = job.data
    if isinstance(start, Model):
        model = Model(start.expression_over(data.names), data.names)
    elif (parsed := parse_model(start, data.names, others=[data.target])).places:
        settings = job.share_of_time(_FITTING_SHARE).settings
        shared = {name: getattr(settings, name) for name in ("loss", "seed", "time_limit")}
        fitter = Fitter(start, objective=None if settings.loss else job.objective, **shared)
        model = Model(_core.Expression(fitter.fit_dataset(data).model.expression.nodes), data.names)
    else:
        model = Model(_core.Expression(parsed.expression.nodes), data.names)
    if faulty := int((~np.isfinite(model.predict(job.rows.X))).sum()):
        job.settings.refuse(f"{{start}} isn't finite on {faulty:,} of the rows; give another")
    return model


def with_starts(job: Job, options: dict[str, Any]) -> dict[str, Any]:
    """A search over trees' native options. A default bound makes way for what its starts need."""
    settings = job.settings
    starts = [as_model(start, job).expression for start in settings.start or ()]
    if "square" in options["operators"]:
        starts = list(map(with_squares, starts))
    used = {kind for start in starts for kind in operators_in(start)}
    lacking = sorted({"sub" if kind == "neg" else kind for kind in used} - {*options["operators"]})
    size = max(map(len, starts), default=0)
    if size > _LARGEST_START:
        settings.refuse(f"{{start}} has {size:,} nodes and the limit is {_LARGEST_START:,}")
    for bound in ("operators", "factors", "grammar"):
        if lacking and bound in settings.given:
            settings.refuse(f"{{start}} uses {listed(lacking)}, beyond the {{{bound}}}; add that")
    for bound in ("max_size", "max_length"):
        if size > settings.given.get(bound, size):
            settings.refuse(f"{{start}} has {size} nodes, beyond {{{bound}}}; raise that")
    options = options | {"operators": [*options["operators"], *lacking]}
    options["max_size"] = max(size, options["max_size"])
    if "max_depth" not in settings.given:
        options["max_depth"] = max(size, options["max_depth"])
    if not all(_core.allows(options, start) for start in starts):
        settings.refuse("{start} breaks {max_depth} or {forbid}; loosen those")
    if job.incumbent:
        # It came from these same options, so they needn't make way. A template has its own check.
        incumbent = job.incumbent.expression_over(job.data.names)
        if settings.given.get("template") or _core.allows(options, incumbent):
            starts.append(incumbent)
    return options | {"start": starts}


def with_incumbent_kept(result: Result, job: Job) -> Result:
    """The incumbent stays unless it is dominated, even if the search couldn't start from it."""
    if job.incumbent is None:
        return result
    expression = job.incumbent.expression_over(job.data.names)
    loss = job.loss_beside(result, expression)
    # Rounding must not make a copy of the search's own entry look better than that.
    loss += _ROUNDING * abs(loss)
    last = max(entry.score for entry in result.front) + 1
    model = Model(expression, job.data.names, job.data.target, job.ranges)
    entry = FrontEntry(model, loss, last, True)
    if job.finds_noise and result.noise and loss >= 0:
        (entry,) = job.with_noise([entry], result.noise, result.outliers)
    return replace(result, front=front_of([*result.front, entry]))


def as_fraction(start: Model | str, job: Job) -> Model:
    model = as_model(start, job)
    if (found := _core.to_fraction(model.expression, len(model.names))) is None:
        raise InputError(
            "start (--start) must be a continued fraction g0 + h0/(g1 + ...) of linear terms; "
            "for other formulas use auto or gp"
        )
    fraction = Fraction.from_native(found)
    return replace(model, expression=fraction.expression(), fraction=fraction)
