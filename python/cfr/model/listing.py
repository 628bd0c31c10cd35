"""The models that a grammar search has visited."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

from cfr import _core
from cfr.model.model import Model


@dataclass(frozen=True)
class Visit:
    """A model that grammar search has fitted, in the grammar's own form."""

    model: Model
    length: int
    loss: float
    description_length: float


@dataclass(frozen=True, repr=False)
class Listing(Sequence[Visit]):
    """Makes each visit when it is asked for: making them all can take longer than the search."""

    _visits: _core.Visits
    _names: tuple[str, ...]
    _target: str

    def __len__(self) -> int:
        return len(self._visits)

    @overload
    def __getitem__(self, index: int) -> Visit: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Visit, ...]: ...
    def __getitem__(self, index: int | slice) -> Visit | tuple[Visit, ...]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return tuple(self[i] for i in chosen)
        expression, length, loss, description_length = self._visits.at(chosen)
        return Visit(Model(expression, self._names, self._target), length, loss, description_length)

    def __reduce__(self) -> tuple[type, tuple[tuple[Visit, ...]]]:
        return tuple, (self[:],)

    def __repr__(self) -> str:
        return f"<listing of {len(self):,} models>"
