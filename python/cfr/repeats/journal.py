"""Tasks in a checkpoint. It holds their answers, and a running task has a file beside it."""

import time
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from cfr import _core
from cfr.errors import InputError
from cfr.model import FrontEntry, Generation, Listing, Model, Progress, Result, Visit
from cfr.repeats.tasks import Answer, FoldErrors, Task
from cfr.searches.checkpoint import Checkpoint
from cfr.storage.records import from_record, to_record

_TYPES = {
    kind.__name__: kind for kind in (FoldErrors, FrontEntry, Generation, Progress, Result, Visit)
}
_SAVING_SHARE = 0.05  # Of the time


class Journal:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.folder = Path(f"{checkpoint.path}.jobs")
        self.unsaved: list[str] = []
        self.next_save = 0.0
        # What a kill has left behind, or an earlier fit whose checkpoint has been deleted.
        for key in checkpoint.saved.jobs if checkpoint.resumed else ["*"]:
            self._delete(key)
        for draft in self.folder.glob(".cfr-*.tmp"):
            draft.unlink()

    def answers(self) -> dict[str, Answer]:
        try:
            answers = {key: _decoded(record) for key, record in self.checkpoint.saved.jobs.items()}
        except (ValueError, TypeError, LookupError) as error:
            raise _core.BadState from error
        if not all(isinstance(answer, Answer) for answer in answers.values()):
            raise _core.BadState
        return answers

    def with_file(self, task: Task) -> Task:
        """A file belongs to the time limit with which its task began, so its name holds that."""
        try:
            self.folder.mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(
                f"can't make the folder {self.folder}: {error.strerror}; name another checkpoint"
            ) from None
        limit = task.options.get("time_limit") or 0
        new = self.folder / f"{task.key}_{limit}.job"
        file = next(self.folder.glob(f"{task.key}_*.job"), new)
        return task.changed(
            checkpoint=str(file),
            checkpoint_every=self.checkpoint.every,
            time_limit=float(file.stem.partition("_")[2]) or None,
        )

    def record(self, key: str, answer: Answer) -> None:
        self.checkpoint.saved.jobs[key] = _encoded(answer)
        self.unsaved.append(key)

    def save_if_due(self) -> None:
        """Answers don't wait for the checkpoint's interval, but many short tasks share a write."""
        if self.unsaved and time.monotonic() >= self.next_save:
            self.save()
        self.checkpoint.save_if_due()

    def save(self) -> None:
        began = time.monotonic()
        self.checkpoint.save()
        self.next_save = began + (time.monotonic() - began) / _SAVING_SHARE
        while self.unsaved:
            self._delete(self.unsaved.pop())

    def close(self) -> None:
        """No task is running."""
        if self.unsaved:
            self.save()
        with suppress(OSError):
            self.folder.rmdir()

    def _delete(self, key: str) -> None:
        for file in self.folder.glob(f"{key}_*.job"):
            file.unlink(missing_ok=True)


def _encoded(value: Any) -> Any:
    if isinstance(value, Model):
        return {"type": "Model"} | to_record(value)
    if isinstance(value, tuple | Listing):
        return list(map(_encoded, value))
    if is_dataclass(value):
        own = {field.name: _encoded(getattr(value, field.name)) for field in fields(value)}
        return {"type": type(value).__name__} | own
    return value


def _decoded(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_decoded, value))
    if not isinstance(value, dict) or "type" not in value:
        return value
    if value["type"] == "Model":
        return from_record(value)
    own = {name: _decoded(item) for name, item in value.items() if name != "type"}
    return _TYPES[value["type"]](**own)
