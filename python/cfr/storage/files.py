"""Model files: writing ours, and telling by its content what a file holds."""

import json
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from cfr.errors import InputError
from cfr.expression.fraction import checked_base
from cfr.model import Model, Team
from cfr.storage import checkpoints
from cfr.storage.atomic import write_text_atomically
from cfr.storage.fields import field
from cfr.storage.records import FORMAT, VERSION, from_record, to_record
from cfr.storage.solution import lacks_base, read_solution

FilePath = str | PathLike[str]

MAX_FILE_BYTES = 100_000_000
MAX_LISTS = 3_000_000

_REMEDY = "give a file from model.save, or a Sol.json file"


def save_models(path: FilePath, models: Sequence[Model], chosen: int | None = 0) -> None:
    """Write several models, such as a front, to one file. `load` gives `models[chosen]`.

    With none chosen, they are a team.
    """
    if chosen is not None and chosen not in range(len(models)):
        raise InputError(f"can't choose model {chosen} of {len(models)}: count from 0")
    document = {
        "format": FORMAT,
        "version": VERSION,
        "chosen": None if chosen is None else int(chosen),
        "models": [to_record(model) for model in models],
    }
    write_text_atomically(path, json.dumps(document, allow_nan=False) + "\n")


def load(path: FilePath, base: float | None = None) -> Model:
    """The model in a saved file or in a Sol.json file. Of several, the one marked as chosen.

    CFR 2.5.1 doesn't record a continued logarithm's base: give its -b flag as `base`. A file
    that records its base keeps it.
    """
    found = load_any(path, base)
    if isinstance(found, Team):
        raise InputError(f"{path} holds a team, and a single model is needed here")
    return found


def load_any(path: FilePath, base: float | None = None) -> Model | Team:
    """What `Model.save` or `Team.save` wrote, or the model in a Sol.json file, as for `load`."""
    models, chosen = _read(path, base)
    return Team(models) if chosen is None else models[chosen]


def load_models(path: FilePath, base: float | None = None) -> list[Model]:
    """All the models in a file, in the order in which they were saved."""
    return _read(path, base)[0]


def _read(path: FilePath, base: float | None) -> tuple[list[Model], int | None]:
    """The file's models, and the index of the chosen one."""
    base = None if base is None else checked_base(base)
    document = _document(path)
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"{path} has format version {version}, and this release reads up to version {VERSION}: "
            "upgrade cfr from a newer checkout"
        )
    if base is None and lacks_base(document):
        raise InputError(
            f"{path} is a continued logarithm from CFR 2.5.1, which doesn't record its base: give "
            "that run's -b, which was 2 by default, as -b or as cfr.load(path, base=...). For a "
            "command without -b, save the loaded model and give that file"
        )
    try:
        if "format" in document and field(document, "version", int) < 1:
            raise ValueError("'version' is below 1")
        if "solution" in document:
            return [read_solution(document, base)], 0
        models = [from_record(record) for record in field(document, "models", list)]
        if "chosen" in document and document["chosen"] is None:
            return list(Team(models).models), None
        chosen = field(document, "chosen", int)
        if chosen not in range(len(models)):
            raise ValueError("'chosen' is not one of the models")
    except (ValueError, OverflowError) as error:
        raise _damaged(path, error) from error
    return models, chosen


def _document(path: FilePath) -> dict[str, Any]:
    """The parsed file, if it is of one of the two kinds."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(len(checkpoints.MAGIC))
            # A checkpoint's states are as large as its search's memory, and aren't parsed.
            content += file.read(-1 if content == checkpoints.MAGIC else MAX_FILE_BYTES)
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}; {_REMEDY}") from error
    if content.startswith(checkpoints.MAGIC):
        model = checkpoints.parse(path, content).model
        if model is None:
            raise InputError(f"the checkpoint {path} holds no model to load: let its run go on")
        return {"models": [model], "chosen": 0}
    # Once parsed, a list takes thirty times the bytes of its brackets.
    if len(content) > MAX_FILE_BYTES or sum(map(content.count, b"[{")) > MAX_LISTS:
        raise InputError(
            f"{path} is past a model file's limits of {MAX_FILE_BYTES // 10**6} MB and "
            f"{MAX_LISTS:,} lists and objects; {_REMEDY}"
        )
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        if not content.strip() or content.lstrip().startswith(b"{"):
            raise _damaged(path, "its JSON is cut short or malformed") from error
        raise InputError(
            f"{path} is not JSON, and the plain-text solutions of older CFR versions can't be "
            f"read: fit again, or {_REMEDY}"
        ) from error
    if not isinstance(document, dict) or not (
        document["format"] == FORMAT if "format" in document else "solution" in document
    ):
        raise InputError(f"{path} is not a model file: {_REMEDY}")
    return document


def _damaged(path: FilePath, reason: object) -> InputError:
    return InputError(f"{path} is damaged or unsupported ({reason}): use another copy or fit again")
