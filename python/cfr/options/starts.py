"""The options by which a user brings what is already known."""

import os
from dataclasses import dataclass
from typing import Any

from cfr.model import Model
from cfr.options.option import Option, Settings
from cfr.storage import load


def is_file(value: Any) -> bool:
    """As opposed to a formula."""
    if isinstance(value, str):
        return value.lower().endswith(".json") or os.path.isfile(value)  # noqa: PTH113
    return isinstance(value, os.PathLike)


@dataclass(frozen=True)
class Start:
    """A file is loaded at once. A formula stays text until the columns are known."""

    expects: str = "a formula, a model or a model's file"

    def read(self, value: Any) -> Model | str:
        if is_file(value):
            return load(value)
        if not isinstance(value, Model | str) or value == "":
            raise TypeError
        return value


@dataclass(frozen=True)
class _Starts:
    expects: str = "a formula, a model, a model's file, or a list of them"

    def read(self, value: Any) -> tuple[Model | str, ...]:
        return tuple(map(Start().read, value if isinstance(value, list | tuple) else [value]))


@dataclass(frozen=True)
class _Text:
    expects: str

    def read(self, value: Any) -> str:
        if not isinstance(value, str) or not value.strip():
            raise TypeError
        return value


FORMULA_KINDS = (Start, _Starts, _Text)

START = Option(
    "start",
    "--start",
    _Starts(),
    None,
    "a formula or a saved model to start from; by the score, the result is no worse",
)
TEMPLATE = Option(
    "template",
    "--template",
    _Text("a formula with unknown functions"),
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
