"""The options that every method has."""

from dataclasses import replace

from cfr import _core
from cfr.data.scores import finds_noise
from cfr.options import repeats
from cfr.options.kinds import Choice, Custom, Integer, Real, read_function, read_path
from cfr.options.option import Option, Settings

PRESET = Option(
    "preset",
    "--preset",
    Choice(("default", "classic")),
    "default",
    "'classic' runs the published algorithm with its own defaults",
)
OBJECTIVE = Option(
    "objective",
    "--obj",
    Choice(tuple(_core.OBJECTIVES), {"nsme": "nmse"}),
    None,
    "what to minimise; by default mse, or cw (chi-squared per row) if there are uncertainties",
)
_SEARCH_OBJECTIVE = replace(
    OBJECTIVE,
    help="what to minimise; by default auto, which finds the noise; least squares is mse, or cw "
    "with uncertainties",
)
SEED = Option("seed", "--seed", Integer(0, 2**64 - 1), 13, "the same seed gives the same model")
THREADS = Option(
    "threads",
    "--threads",
    Integer(1, 4096),
    None,
    "by default the cores that the process may use, or OMP_NUM_THREADS",
)
TIME_LIMIT = Option(
    "time_limit",
    "--time-limit",
    Real(0, above=True),
    None,
    "seconds of wall time, which are all used unless a count is given too or the fit is exact",
)
EFFORT = Option(
    "effort",
    "--effort",
    Real(0, above=True),
    None,
    "so many times the work of a default run; unlike a time limit, it gives the same model again",
)
BREADTH = Option(
    "breadth",
    "--breadth",
    Integer(1, 1_000),
    None,
    "so many times as many lines of search side by side, to keep more cores busy; by default it "
    "grows with the effort, or under a time limit with the threads",
)
CHECKPOINT = Option(
    "checkpoint",
    "--checkpoint",
    Custom("a file's name", read_path, "FILE"),
    None,
    "keep the search's state in this file; the same fit again goes on from it",
)
CHECKPOINT_EVERY = Option(
    "checkpoint_every", "--checkpoint-every", Real(0), 30.0, "seconds between checkpoints"
)
MEMORY_LIMIT = Option(
    "memory_limit",
    "--memory-limit",
    Real(1),
    1024.0,
    "megabytes for the search's own trees, beams and caches; it goes on when they are full",
)
LOSS = Option(
    "loss",
    "",
    Custom("a function of y and the prediction", read_function),
    None,
    "your own objective: it returns each row's loss, and their mean is minimised",
)


def shared(*variants: Option) -> tuple[Option, ...]:
    """The options that every search has. A variant takes the place of the one of its name."""
    options = (
        _SEARCH_OBJECTIVE,
        LOSS,
        SEED,
        THREADS,
        TIME_LIMIT,
        EFFORT,
        CHECKPOINT,
        CHECKPOINT_EVERY,
    )
    return tuple({option.name: option for option in (*options, *variants)}.values())


def check(settings: Settings) -> None:
    if settings.classic and finds_noise(settings.objective):
        settings.refuse(f"{{objective}} {settings.objective} needs the default {{preset}}")
    if "checkpoint_every" in settings.given and not settings.checkpoint:
        settings.refuse("{checkpoint_every} needs a {checkpoint}")
    if settings.classic and "breadth" in settings.given:
        settings.refuse("{breadth} needs the default {preset}")
    check_loss(settings)
    repeats.check(settings)


def check_loss(settings: Settings) -> None:
    if settings.loss and "objective" in settings.given:
        settings.refuse("{loss} and {objective} both say what to minimise; leave one out")
