"""The options by which a user brings what is already known."""

import os
from typing import Any

from cfr.model import Model
from cfr.options.kinds import Custom, read_text
from cfr.options.option import Option, Settings
from cfr.storage import load


def is_file(value: Any) -> bool:
    """As opposed to a formula."""
    if isinstance(value, str):
        return value.lower().endswith(".json") or os.path.isfile(value)  # noqa: PTH113
    return isinstance(value, os.PathLike)


def _read_start(value: Any) -> Model | str:
    """A file is loaded at once. A formula stays text until the columns are known."""
    if is_file(value):
        return load(value)
    if not isinstance(value, Model | str) or value == "":
        raise TypeError
    return value


def _read_starts(value: Any) -> tuple[Model | str, ...]:
    return tuple(map(_read_start, value if isinstance(value, list | tuple) else [value]))


ONE_START = Custom("a formula, a model or a model's file", _read_start, "FORMULA")
START = Option(
    "start",
    "--start",
    Custom("a formula, a model, a model's file, or a list of them", _read_starts, "FORMULA"),
    None,
    "a formula or a saved model to start from; by the score, the result is no worse",
)
TEMPLATE = Option(
    "template",
    "--template",
    Custom("a formula with unknown functions", read_text, "FORMULA"),
    None,
    "the outer form, such as 'x1*f(x2, x3) + g(x4)'; only the unknown functions are searched",
)


def check(settings: Settings) -> None:
    given = [name for name in ("start", "template") if name in settings.given]
    if len(given) == 2:
        settings.refuse("{start} and {template} don't go together; leave one out")
    if given and settings.classic:
        settings.refuse(f"{{{given[0]}}} needs the default {{preset}}")
    if settings.rounds > 1 and settings.classic:
        settings.refuse("{rounds} needs the default {preset}; give {runs} alone")
    if "template" in given and settings.given.get("statistics"):
        settings.refuse("{statistics} are of one population, and a {template} has several")
