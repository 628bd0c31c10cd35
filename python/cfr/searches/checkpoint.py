"""Keeping a fit's state in a file, from which the same fit goes on."""

import hashlib
import time
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cfr import _core
from cfr.data import Dataset
from cfr.errors import InputError, SearchWarning
from cfr.model import Model
from cfr.options import Settings
from cfr.storage import checkpoints
from cfr.storage.records import to_record

# These have no say in the model.
_FREE_OPTIONS = ("threads", "serial", "checkpoint", "checkpoint_every", "cluster")
_ROWS_AT_ONCE = 65_536


class Checkpoint:
    """Opens the file, or makes it, so that a fault shows before any work is done."""

    def __init__(self, settings: Settings, identity: dict[str, str], breadth: int) -> None:
        self.path = Path(settings.checkpoint)
        self.every = settings.checkpoint_every
        self.resumed = self.path.exists()
        if self.resumed:
            self.saved = self._read(identity)
        else:
            self.saved = checkpoints.Saved(identity, breadth)
            checkpoints.write(self.path, self.saved)
        self.running: list[_core.Snapshots] = []
        self.model: Model | None = None
        self.written = time.monotonic()
        self.started = self.written - self.saved.seconds

    def _read(self, identity: dict[str, str]) -> checkpoints.Saved:
        try:
            saved = checkpoints.parse(self.path, self.path.read_bytes())
        except OSError as error:
            raise InputError(f"can't read the checkpoint {self.path}: {error.strerror}") from None
        for name in identity | saved.identity:
            if identity.get(name) != saved.identity.get(name):
                raise checkpoints.refusal(self.path, f"is from a run that differs in its {name}")
        return saved

    def next_search(self) -> tuple[_core.Snapshots, bool]:
        """The state of the fit's next call into the core, and whether that search had ended."""
        states, index = self.saved.states, len(self.running)
        self.running.append(_core.Snapshots(b"".join(states[index : index + 1])))
        if index < len(states):
            states[index] = b""  # From now on the core holds it.
        return self.running[-1], index < len(states) - (not self.saved.finished)

    def save_if_due(self) -> None:
        if time.monotonic() - self.written >= self.every:
            self.save()

    def save(self, finished: bool = False) -> None:
        saved = self.saved
        states = [*(each.latest() for each in self.running), *saved.states[len(self.running) :]]
        saved.seconds = time.monotonic() - self.started
        saved.finished |= finished
        saved.model = saved.model if self.model is None else to_record(self.model)
        try:
            checkpoints.write(self.path, replace(saved, states=states))
        except InputError as error:
            # The last checkpoint is whole, and the search is worth more than the next.
            warnings.warn(f"{error}. The search goes on", SearchWarning, stacklevel=2)
        self.written = time.monotonic()


def identity_of(method: str, data: Dataset, settings: Settings, **more: Any) -> dict[str, str]:
    """Under the names by which a refusal speaks of them."""
    table = (data.X, data.y, data.weights, data.dy, data.names, data.target)
    options = {
        f"option {option.label}": _digest(getattr(settings, name))
        for name, option in settings.options.items()
        if name not in _FREE_OPTIONS and getattr(settings, name) != option.default
    }
    others = {name: _digest(value) for name, value in more.items()}
    return {"method": method, "data": _digest(table)} | options | others


def _digest(value: Any) -> str:
    digest = hashlib.sha256()
    if isinstance(value, np.ndarray):
        for first in range(0, len(value), _ROWS_AT_ONCE):
            digest.update(value[first : first + _ROWS_AT_ONCE].tobytes())
    elif isinstance(value, tuple):
        digest.update(" ".join(map(_digest, value)).encode())
    elif isinstance(value, Model):
        digest.update(_digest((tuple(value.expression.nodes), value.names)).encode())
    else:
        text = getattr(value, "__qualname__", "") if callable(value) else value
        digest.update(ascii(text).encode())
    return digest.hexdigest()[:32]
