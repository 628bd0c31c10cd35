"""The options that make several fits of one, and say where they run."""

from dataclasses import dataclass, field
from typing import Any

from cfr.options.kinds import Custom, Integer, read_text
from cfr.options.option import Option, Settings


@dataclass(frozen=True)
class Scheduler:
    """A Dask scheduler's address, and the user's own client of it, which no pickle holds."""

    address: str
    client: Any = field(default=None, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scheduler, (self.address,)

    def __repr__(self) -> str:
        return repr(self.address)


def _read_cluster(value: Any) -> Scheduler:
    # By their attributes, since Dask is slow to import and may be absent.
    if isinstance(value, Scheduler):
        return value
    if hasattr(value, "submit") and getattr(value, "status", "") == "running":
        if value.asynchronous:
            raise TypeError
        return Scheduler(value.scheduler.address, value)
    return Scheduler(read_text(getattr(value, "scheduler_address", value)).strip())


CLUSTER = Option(
    "cluster",
    "--cluster",
    Custom("a Dask scheduler's address, or an open Dask client or cluster", _read_cluster),
    None,
    "the address of a Dask scheduler, whose workers do the runs and folds",
)

# fmt: off
OPTIONS = (
    Option("runs", "--runs", Integer(1, 100_000), 1,
           "search so many times, with the seed and those that follow it, and merge the fronts"),
    Option("rounds", "--rounds", Integer(1, 1_000), 1,
           "so many rounds of those runs, each from the merged front of the round before"),
    Option("folds", "--folds", Integer(2), None,
           "also cross-validate: fit once without each of so many random parts of the rows"),
    CLUSTER,
)
# fmt: on
NAMES = tuple(option.name for option in OPTIONS)


def asked_for(settings: Settings) -> list[str]:
    """The options by which a fit is more than one search in this process."""
    names = [name for name in (*NAMES, "leave_one_out") if name in settings.given]
    return [name for name in names if settings.given[name] != settings.options[name].default]


def check(settings: Settings) -> None:
    given = settings.given
    if settings.folds and given.get("leave_one_out"):
        settings.refuse("{folds} and {leave_one_out} both divide the rows; leave one out")
    for name in ("template", "meta_feature"):
        if settings.rounds > 1 and given.get(name):
            settings.refuse(
                f"with {{{name}}} a search can't start from an earlier result, as {{rounds}} "
                "needs; give {runs} alone"
            )
