"""How long and how wide a search runs, and which of its limits ended it."""

import math

from cfr import _core
from cfr.options import Settings

_THREADS_PER_BREADTH = 3
_MOST_BREADTH = 64


def breadth(settings: Settings, threads: int) -> int:
    """A run that is bounded by counts must not depend on the threads."""
    if settings.classic or "breadth" in settings.given:
        return int(settings.given.get("breadth", 1))
    if settings.effort:
        return min(math.ceil(math.sqrt(settings.effort) / 2), _MOST_BREADTH)
    if not settings.given.keys().isdisjoint(("generations", "iterations")):
        return 1
    # Each line of search needs some time to get anywhere.
    busy = min(threads, threads * (settings.time_limit or 0) / 4)
    return max(1, math.ceil(busy / _THREADS_PER_BREADTH))


def count_of(settings: Settings, name: str) -> int | None:
    """A time limit or an effort takes the place of a count that is only a default."""
    replaced = settings.time_limit or settings.effort
    value = settings.given.get(name) if replaced else getattr(settings, name)
    return None if value is None else int(value)


def native(
    settings: Settings,
    seconds: float,
    work: float,
    patience: float,
    count: str,
    ends: bool,
    has_ended: bool,
) -> _core.Limits:
    """See `Job.supervision`. If a checkpoint's search `has_ended`, only its polish is left."""
    steps = count_of(settings, count) if count else None
    effort = settings.effort or (math.inf if ends or steps or settings.time_limit else 1.0)
    seconds = max(seconds, 1.0 if has_ended else 1e-6)
    return _core.Limits(steps or math.inf, effort * work, seconds, max(effort, 1) * patience)
