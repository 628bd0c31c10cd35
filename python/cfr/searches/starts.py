"""A search's start, in the terms of its data."""

from dataclasses import replace
from typing import Any

import numpy as np

from cfr import _core
from cfr.data.checks import Floats
from cfr.data.wording import listed
from cfr.errors import InputError
from cfr.export.walk import walk
from cfr.fitting import Fitter
from cfr.fraction import Fraction
from cfr.model import Model
from cfr.parsing import parse_model
from cfr.searches.job import Job

_FITTING_SHARE = 0.3  # Of the time limit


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
    used = {kind for start in starts for kind, _ in start.nodes if _core.OPERATORS[kind]}
    lacking = sorted({"sub" if kind == "neg" else kind for kind in used} - {*options["operators"]})
    size = max(map(len, starts), default=0)
    if lacking and "operators" in settings.given:
        settings.refuse(f"{{start}} uses {listed(lacking)}, beyond the {{operators}}; add that")
    for bound in ("max_size", "max_length"):
        if size > settings.given.get(bound, size):
            settings.refuse(f"{{start}} has {size} nodes, beyond {{{bound}}}; raise that")
    size = max(size, options["max_size"])
    options = options | {"operators": [*options["operators"], *lacking], "max_size": size}
    if "max_depth" not in settings.given:
        options["max_depth"] = max(size, options["max_depth"])
    if not all(_core.allows(options | {"start": []}, start) for start in starts):
        settings.refuse("{start} breaks {max_depth} or {forbid}; loosen those")
    return options | {"start": starts}


def as_fraction(start: Model | str, job: Job) -> Model:
    model = as_model(start, job)
    rows = walk(model.expression, _FractionReader(len(model.names)))
    fraction = Fraction(rows, rows != 0)
    return replace(model, expression=fraction.expression(), fraction=fraction)


class _FractionReader:
    """Makes a coefficient matrix of each subtree. One row alone is a linear function."""

    def __init__(self, inputs: int) -> None:
        self.width = inputs + 1

    def constant(self, value: float) -> Floats:
        return value * self.variable(self.width - 1)

    def variable(self, column: int) -> Floats:
        return np.eye(1, self.width, column)

    def apply(self, operator: str, *operands: Floats) -> Floats:
        numbers = [
            rows[0, -1] if len(rows) == 1 and not rows[0, :-1].any() else None for rows in operands
        ]
        match operator, operands, numbers:
            case "neg", (rows,), _:
                return _scaled(rows, -1.0)
            case "sub", (left, right), _:
                return self.apply("add", left, _scaled(right, -1.0))
            case "add", (left, right), _ if min(len(left), len(right)) == 1:
                linear, rows = sorted((left, right), key=len)
                return np.vstack([rows[:1] + linear, rows[1:]])
            case ("mul", (_, rows), [float(factor), _]) | ("mul", (rows, _), [_, float(factor)]):
                return _scaled(rows, factor)
            case "div", (rows, _), [_, float(divisor)]:
                return _scaled(rows, 1 / divisor)
            case "div", (top, bottom), _ if len(top) == 1:
                return np.vstack([self.constant(0.0), top, bottom])
        raise InputError(
            "start (--start) must be a continued fraction g0 + h0/(g1 + ...) of linear terms; "
            "for other formulas use auto or gp"
        )


def _scaled(rows: Floats, factor: float) -> Floats:
    return np.vstack([factor * rows[:2], rows[2:]])
