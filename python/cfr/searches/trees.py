"""What the searches over trees share around their call into the core."""

from collections.abc import Iterable
from typing import Any

from cfr import _core
from cfr.model import FrontEntry, Result
from cfr.searches.job import Job
from cfr.searches.starts import with_starts

NativeFront = Iterable[tuple[_core.Expression, _core.Certificate, float, float, bool]]


def native_data(job: Job) -> _core.Data:
    """Trees are in raw units. The scaling only tells the core the data's place and size."""
    return job.native_data(_core.Scaling(*job.centres_and_scales("z-score")))


def native_options(job: Job) -> dict[str, Any]:
    return with_starts(job, job.native_options() | {"forbid": job.settings.forbid or ()})


def result(job: Job, run: _core.Run, front: NativeFront) -> Result:
    entries = (
        FrontEntry(job.model(expression, certificate), loss, score, is_kept)
        for expression, certificate, loss, score, is_kept in front
    )
    return job.result(run, entries)
