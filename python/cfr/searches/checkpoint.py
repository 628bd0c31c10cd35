"""Keeping a fit's state in a file, from which the same fit goes on."""

import time
import warnings
from dataclasses import replace
from pathlib import Path

from cfr import _core
from cfr.errors import InputError, SearchWarning
from cfr.model import Model
from cfr.options import Settings
from cfr.searches.fingerprint import VERSION, Fingerprint
from cfr.storage import checkpoints
from cfr.storage.records import from_record, to_record


class Checkpoint:
    """Opens the file, or makes it, so that a fault shows before any work is done."""

    def __init__(self, settings: Settings, fingerprint: Fingerprint, breadth: int) -> None:
        self.path = Path(settings.checkpoint)
        self.every = settings.checkpoint_every
        self.blank = checkpoints.Saved(fingerprint.stated, breadth, VERSION, fingerprint.defaults)
        self.running: list[_core.Snapshots] = []
        self.model: Model | None = None
        self.notice = ""
        self.holds_older_run = False
        self.resumed = self.path.exists()
        if self.resumed:
            self._resume(fingerprint)
        else:
            self._begin(self.blank)
            checkpoints.write(self.path, self.saved)

    def _begin(self, saved: checkpoints.Saved) -> None:
        self.saved = saved
        self.written = time.monotonic()
        self.started = self.written - saved.seconds

    def _resume(self, fingerprint: Fingerprint) -> None:
        try:
            self._begin(checkpoints.parse(self.path, self.path.read_bytes()))
        except OSError as error:
            raise InputError(f"can't read the checkpoint {self.path}: {error.strerror}") from None
        for name in fingerprint.conflicts(self.saved):
            raise checkpoints.refusal(self.path, f"is from a run that differs in its {name}")
        self.notice = f"resumed from the checkpoint {self.path}"
        if self.saved.version != VERSION or fingerprint.differences(self.saved):
            self.start_again("is from another version of cfr")

    def start_again(self, fault: str) -> None:
        """Forgets the state, but not the best model. The file stays until there is a new state."""
        best = self.saved.model or self.saved.origin
        self._begin(replace(self.blank, states=[], jobs={}, model=best, origin=best))
        self.running, self.model, self.resumed = [], None, False
        self.holds_older_run = True
        self.notice = f"the state in the checkpoint {self.path} {fault}, so the search " + (
            "has resumed from the best model in it" if best else "begins again"
        )

    def incumbent(self) -> Model | None:
        """The model that this run began from, if the state before it was lost."""
        try:
            return None if self.saved.origin is None else from_record(self.saved.origin)
        except (ValueError, OverflowError) as error:
            raise checkpoints.refusal(self.path, f"holds a damaged model ({error})") from None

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
        if self.holds_older_run and not (saved.jobs or any(map(len, states))):
            return  # The file that is there may still be of use to the version that wrote it.
        saved.seconds = time.monotonic() - self.started
        saved.finished |= finished
        saved.model = saved.model if self.model is None else to_record(self.model)
        try:
            checkpoints.write(self.path, replace(saved, states=states))
        except InputError as error:
            # The last checkpoint is whole, and the search is worth more than the next.
            warnings.warn(f"{error}. The search goes on", SearchWarning, stacklevel=2)
        self.written = time.monotonic()
