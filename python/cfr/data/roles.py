"""The roles that a column can have beside input and target. Each is one field of `PerRow`."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Annotated, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from cfr.base.typing import Floats
from cfr.base.wording import counted
from cfr.errors import InputError

Locate = Callable[[int], str]
"""Says where a row is, in the user's terms."""


class Role(NamedTuple):
    noun: str
    """What one row's value is called."""
    plural: str
    label: str
    """What the line that lists the roles calls the column."""
    check: Callable[[Floats, str, Locate], None]
    """Refuses wrong values. Its second argument names their source."""
    reserved_name: str
    """A column of this name has the role, in the commands that reserve names."""
    lookalike: str
    """A pattern for the names that people give such a column. {0} stands for the target's."""
    takes_scalar: bool = False
    """Whether one number may stand for all rows."""


def _check_weights(weights: Floats, source: str, locate: Locate) -> None:
    _refuse_any(weights < 0, weights, locate, "a negative weight", "weights must be 0 or more")
    if not weights.any():
        raise InputError(f"{source}: all weights are zero; give some rows a positive weight")


def _check_dy(dy: Floats, source: str, locate: Locate) -> None:
    _refuse_any(dy <= 0, dy, locate, "not a valid uncertainty", "dy must be above 0")


def _refuse_any(
    wrong: NDArray[np.bool_], values: Floats, locate: Locate, fault: str, rule: str
) -> None:
    if wrong.any():
        row, others = int(wrong.argmax()), int(wrong.sum()) - 1
        also = f" (as in {counted(others, 'other row')})" if others else ""
        raise InputError(f"{locate(row)}: {values[row]:g} is {fault}{also}; {rule}")


_ERROR = "(?:err|error|sigma|σ|sd|std|stderr|unc|uncertainty)"
_DY_NAMES = f"(?i)(?:d|Δ|δ|u_){{0}}|(?:{{0}}[ _]?)?{_ERROR}|{_ERROR}[ _]?{{0}}"


@dataclass(frozen=True, eq=False, kw_only=True)
class PerRow[T]:
    """Something for each role, such as its column's name or its values.

    A field's name is the role's keyword in Python and its flag on the command line.
    """

    # fmt: off
    weights: Annotated[T | None, Role("weight", "weights", "weights", _check_weights,
                                      reserved_name="w", lookalike="w")] = None
    dy: Annotated[T | None, Role("uncertainty", "uncertainties", "uncertainty", _check_dy,
                                 reserved_name="dy", lookalike=_DY_NAMES, takes_scalar=True)] = None
    # fmt: on

    @property
    def per_row(self) -> dict[str, T]:
        """By keyword, for the roles that are filled."""
        return {key: value for key in ROLES if (value := getattr(self, key)) is not None}


ROLES: dict[str, Role] = {each.name: get_args(each.type)[1] for each in fields(PerRow)}
