"""Which column is the target, the weight, the uncertainty or an input."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cfr.data import checks
from cfr.data.checks import Floats
from cfr.data.dataset import Dataset
from cfr.data.table import Column, Table
from cfr.data.wording import listed, quoted
from cfr.errors import InputError


@dataclass(frozen=True)
class RoleOptions:
    """The user's choices, each a column's name or its number from 1, and the command's rules."""

    target: str | int | None = None
    inputs: Sequence[str | int] | None = None
    weights: str | int | None = None
    dy: str | int | None = None
    default_target: Literal["first", "last"] | None = None
    """The target if no column is named target or y. None makes that an error."""
    reserved_names: bool = False
    """Whether columns named w and dy are the weight and the uncertainty."""
    last_is_weight: bool = False


@dataclass(frozen=True)
class Roles:
    target: str
    inputs: tuple[str, ...]
    weights: str | None = None
    dy: str | None = None

    def __str__(self) -> str:
        single = {"target": self.target, "weights": self.weights, "uncertainty": self.dy}
        parts = [f"{role} {quoted(name)}" for role, name in single.items() if name is not None]
        return "; ".join([*parts, f"inputs {listed(self.inputs)}"])


@dataclass(frozen=True)
class Selection:
    dataset: Dataset
    roles: Roles
    notices: tuple[str, ...]


def assign_roles(table: Table, options: RoleOptions | None = None) -> Selection:
    """The training data in a table."""
    options = options or RoleOptions()
    columns = _Unclaimed(table)
    # The user's choices come first, so that they win over reserved names and positions.
    target = columns.claim(options.target, "--target")
    weights = columns.claim(options.weights, "--weights")
    dy = columns.claim(options.dy, "--dy")
    inputs = [columns.claim(key, "--inputs") for key in options.inputs or ()]
    if options.last_is_weight and weights is None:
        last = next((c for c in reversed(table.columns) if not c.left_out), table.columns[-1])
        weights = columns.claim(last.name, "the weight (the last column)")
    if options.reserved_names:
        weights = weights or columns.claim_if_free("w")
        dy = dy or columns.claim_if_free("dy")
    target = target or columns.claim_target(options.default_target)

    notices = list(table.notices)
    if options.inputs is None:
        inputs = [column.name for column in columns.free.values() if not column.left_out]
        notices += [
            f"{table.source}: left out column {quoted(column.name)} ({column.left_out})"
            for column in columns.free.values()
            if column.left_out
        ]
    if not inputs:
        raise InputError(
            f"{table.source} has no column of numbers left as an input among "
            f"{listed(table.names)}; add one, or check --inputs and --delimiter"
        )
    roles = Roles(target, tuple(filter(None, inputs)), weights, dy)
    return select(table, roles, notices, checks.MIN_ROWS)


def select(table: Table, roles: Roles, notices: Sequence[str], least_rows: int) -> Selection:
    """Take the columns of these roles out of the table, and check them."""
    by_name = {column.name: column for column in table.columns}
    used = (roles.target, *roles.inputs, roles.weights, roles.dy)
    rows, dropped = table.sound_rows([by_name[name] for name in used if name is not None])
    source = f"{table.source}, without its faulty rows," if dropped else table.source
    checks.check_length(len(rows), source, least_rows)

    def values(name: str) -> Floats:
        return table.gather(rows, [by_name[name]])[:, 0]

    weights = dy = None
    if weight_name := roles.weights:
        weights = values(weight_name)
        checks.check_weights(
            weights, table.source, lambda row: table.locate(rows[row], by_name[weight_name])
        )
    if dy_name := roles.dy:
        dy = values(dy_name)
        checks.check_uncertainties(dy, lambda row: table.locate(rows[row], by_name[dy_name]))
    X = table.gather(rows, [by_name[name] for name in roles.inputs])
    dataset = Dataset(X, values(roles.target), weights, dy, roles.inputs, roles.target)
    return Selection(dataset, roles, (*notices, *dropped))


class _Unclaimed:
    """Hands out a table's columns, each to one role."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.free: dict[str, Column] = {column.name: column for column in table.columns}
        self.claimed_by: dict[str, str] = {}

    def claim(self, key: str | int | None, flag: str) -> str | None:
        if key is None:
            return None
        name = self._resolve(key, flag)
        if name in self.claimed_by:
            raise InputError(
                f"column {quoted(name)} is given for {self.claimed_by[name]} and again for "
                f"{flag}; give each column one role"
            )
        self.claimed_by[name] = flag
        return self.free.pop(name).name

    def claim_if_free(self, name: str) -> str | None:
        return self.free.pop(name).name if name in self.free else None

    def claim_target(self, default: str | None) -> str:
        for reserved in ("target", "y"):
            if names := [name for name in self.free if name.lower() == reserved]:
                break
        else:
            names = [name for name, column in self.free.items() if not column.left_out]
            names = {"first": names[:1], "last": names[-1:]}.get(default or "", [])
        if len(names) != 1:
            raise InputError(
                f"{self.table.source}: can't tell which column to predict; "
                f"give --target one of {listed(self.table.names)}"
            )
        return self.free.pop(names[0]).name

    def _resolve(self, key: str | int, flag: str) -> str:
        text = " ".join(str(key).split())
        if isinstance(key, str) and (text in self.free or text in self.claimed_by):
            return text
        names = self.table.names
        if text.removeprefix("-").isdecimal() and 1 <= abs(number := int(text)) <= len(names):
            return names[number - 1 if number > 0 else number]
        raise self.table.no_column(
            text, f"give {flag} a number from 1 to {len(names)} or one of {listed(names)}"
        )
