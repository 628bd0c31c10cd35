"""What the searches over trees share around their call into the core."""

from typing import Any

from cfr import _core
from cfr.searches.job import Job
from cfr.searches.starts import with_starts


def native_data(job: Job) -> _core.Data:
    """Trees are in raw units. The scaling only tells the core the data's place and size."""
    return job.native_data(_core.Scaling(*job.centres_and_scales("z-score")))


def native_options(job: Job) -> dict[str, Any]:
    return with_starts(job, job.native_options() | {"forbid": job.settings.forbid or ()})
