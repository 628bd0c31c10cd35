"""What a run must share with an earlier one to go on from its checkpoint."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from cfr import _core
from cfr.base.version import __version__
from cfr.data import Dataset
from cfr.model import Model
from cfr.options import Settings
from cfr.storage.checkpoints import Saved

VERSION = f"{__version__} {_core.STATE_VERSION}"

# These have no say in the model.
_FREE_OPTIONS = ("threads", "serial", "checkpoint", "checkpoint_every", "cluster")
_ROWS_AT_ONCE = 65_536


@dataclass(frozen=True)
class Fingerprint:
    """Digests, under the names by which a refusal speaks of them."""

    stated: dict[str, str]
    """The method, the data, and the options that are not at their defaults."""
    defaults: dict[str, str]

    @classmethod
    def of(cls, method: str, data: Dataset, settings: Settings, **more: Any) -> Fingerprint:
        # Later roles come last and only if filled, so that released checkpoints keep their digest.
        later = [each for each in data.per_row.items() if each[0] not in ("weights", "dy")]
        table = (data.X, data.y, data.weights, data.dy, data.names, data.target, *later)
        stated, defaults = {"method": method, "data": _digest(table)}, {}
        for name, option in settings.options.items():
            if name not in _FREE_OPTIONS:
                defaults[f"option {option.label}"] = _digest(option.default)
                if getattr(settings, name) != option.default:
                    stated[f"option {option.label}"] = _digest(getattr(settings, name))
        return cls(stated | {name: _digest(value) for name, value in more.items()}, defaults)

    def differences(self, saved: Saved) -> list[str]:
        now, then = self.defaults | self.stated, saved.defaults | saved.identity
        return [name for name in now | then if now.get(name) != then.get(name)]

    def conflicts(self, saved: Saved) -> list[str]:
        """The differences that make it another run, and that no change of the defaults explains."""

        def is_explained(name: str) -> bool:
            if name.startswith("option ") and name not in self.defaults:
                return True
            has_changed = saved.defaults.get(name) != self.defaults.get(name)
            return has_changed and name not in saved.identity

        return [name for name in self.differences(saved) if not is_explained(name)]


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
