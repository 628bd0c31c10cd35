"""One run of continued-fraction regression."""

from dataclasses import replace
from typing import Any

import numpy as np

from cfr import _core
from cfr.base.typing import Floats
from cfr.errors import InputError
from cfr.model import Fraction, Result
from cfr.model.pooling import pooled
from cfr.options.fraction import base_of
from cfr.searches.job import Job
from cfr.searches.sequence import in_sequence

_PATIENCE = 300
_MOST_CLASSIC_COEFFICIENTS = 10_000  # The simplex takes memory by their square.
_POLISH_GENERATIONS = 3


def run(job: Job, ranges: Floats | None = None) -> Result:
    """`ranges` is the box to keep free of poles, if that is more than the data's."""
    settings = job.settings
    coefficients = (2 * settings.depth + 1) * (len(job.data.names) + 1)
    if settings.classic and coefficients > _MOST_CLASSIC_COEFFICIENTS:
        settings.refuse(
            f"this {{depth}} gives a classic fraction {coefficients:,} coefficients, and the limit "
            f"is {_MOST_CLASSIC_COEFFICIENTS:,}; lower it, name fewer inputs, or use the default "
            "{preset}"
        )
    if settings.classic or settings.normalisation == "z-score":
        return _search(job, ranges)
    # Other units can be too ill-conditioned for the last digits, as a Unix time is.
    rough = _search(job.share_of_time(0.8), ranges)
    if rough.stop_reason == "interrupted":
        return rough
    polish = job.share_of_time(
        1.0, normalisation="z-score", init="sol", start=rough.model, generations=_POLISH_GENERATIONS
    )
    fine = _search(polish, ranges)
    reason = fine.stop_reason if fine.stop_reason in ("exact", "interrupted") else rough.stop_reason
    both = in_sequence([rough, fine], pooled([fine, rough]))
    return replace(both, stop_reason=reason)


def native_options(job: Job) -> dict[str, Any]:
    settings = job.settings
    return job.native_options() | {
        "standardised": settings.normalisation == "z-score",
        "base": base_of(settings) or 0.0,
        "start": (),
        "row_share": settings.local_search_rows / 100,
        "window_share": settings.window / 100,
        "solution": _start(job),
        "parameter_counts": _parameter_counts(job),
    }


def _search(job: Job, ranges: Floats | None) -> Result:
    data = job.native_data(_scaling(job), ranges)
    supervision = job.supervision(_default_work(len(job.rows.y)), _PATIENCE, "generations")
    search = _core.search_fraction_classically if job.settings.classic else _core.search_fraction
    outcome, _ = search(data, native_options(job), supervision)
    return job.result(outcome)


def _default_work(rows: int) -> float:
    """More rows support a larger fraction, and make each try dearer."""
    return float(np.interp(rows, [30, 250, 1_000, 6_000], [0.35e9, 0.6e9, 1.5e9, 4e9]))


def _scaling(job: Job) -> _core.Scaling:
    settings = job.settings
    centre, scale, target_centre, target_scale = job.centres_and_scales(settings.normalisation)
    # Some options speak of raw units, which a shift would lose.
    if settings.origin or (settings.classic and settings.integer_only):
        centre, target_centre = np.zeros_like(centre), 0.0
    if settings.type == "logarithm":
        target_centre = 0.0
    if settings.integer_terms != "off":
        target_centre = float(np.round(target_centre))
    return _core.Scaling(centre, scale, target_centre, target_scale)


def _start(job: Job) -> _core.Fraction | None:
    """The saved solution, with its columns in the data's order."""
    model = job.settings.start
    if model is None:
        return None
    names, fraction = job.data.names, model.fraction
    coefficients = np.zeros((len(fraction.coefficients), len(names) + 1))
    for column, name in enumerate([*model.names, None]):
        values = np.where(fraction.active[:, column], fraction.coefficients[:, column], 0.0)
        if name is None or name in names:
            coefficients[:, -1 if name is None else names.index(name)] = values
        elif values.any():
            raise InputError(f"the saved solution uses {name!r}, which is not among the inputs")
    return Fraction(coefficients, coefficients != 0, fraction.base).native()


def _parameter_counts(job: Job) -> Floats:
    inputs = len(job.data.names)
    counts = job.settings.parameter_counts or [0] * inputs
    if len(counts) != inputs:
        job.settings.refuse(f"{{parameter_counts}} has {len(counts)} counts for {inputs} inputs")
    return np.array(counts, dtype=np.float64)
