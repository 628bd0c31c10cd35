"""Which column is the target, the weight, the uncertainty or an input."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cfr.base.typing import Floats
from cfr.base.wording import listed, quoted
from cfr.data import checks
from cfr.data.dataset import Dataset
from cfr.data.table import Column, Table
from cfr.errors import InputError

_TARGET_NAMES = ("target", "y")
# What people call the uncertainty of a column, which goes in place of the braces.
_UNCERTAINTY = r"(?:d|Δ|δ|u_){0}|(?:{0}[ _]?)?{1}|{1}[ _]?{0}"
_ERROR = r"(?:err|error|sigma|σ|sd|std|stderr|unc|uncertainty)"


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
    first_is_target: bool = False
    """Whether the first column of numbers is the target, whatever the columns' names."""
    ignores_w: bool = False
    """Whether a column named w gets no role."""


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
    is_target_given = target is not None
    notices = list(table.notices)
    if options.first_is_target and not is_target_given:
        target = columns.claim_first()
        notices += [
            f"{table.source}: the first column is the target, not {quoted(name)}; "
            f"to predict that, give --target {quoted(name)}"
            for name in columns.free
            if name.lower() in _TARGET_NAMES
        ]
    if options.ignores_w and columns.claim_if_free("w"):
        notices.append(f"{table.source}: column 'w' isn't used; to weight by it, give --weights w")
    if options.last_is_weight and weights is None:
        last = next((c for c in reversed(table.columns) if not c.left_out), table.columns[-1])
        weights = columns.claim(last.name, "the weight (the last column)")
    if options.reserved_names:
        weights = weights or columns.claim_if_free("w")
        dy = dy or columns.claim_if_free("dy")
    target = target or columns.claim_target(options.default_target)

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
    unasked = {name: "is an input" for name in roles.inputs if options.inputs is None}
    if not is_target_given:
        unasked[target] = "is the target"
    if "dy" in columns.free:
        unasked.setdefault("dy", "isn't used")
    return select(table, roles, notices + _doubts(table, roles, unasked), checks.MIN_ROWS)


def _doubts(table: Table, roles: Roles, unasked: dict[str, str]) -> list[str]:
    """Notices of columns that look like uncertainties or weights, but got another role by default.

    A name doesn't settle it: dy may be a displacement, and w a width.
    """
    uncertainty = re.compile(_UNCERTAINTY.format(f"(?:y|{re.escape(roles.target)})", _ERROR), re.I)
    notices = []
    for column in table.columns:
        if column.left_out or column.name not in unasked:
            continue
        if roles.dy is None and uncertainty.fullmatch(column.name):
            meaning, flag = "uncertainties", "--dy"
        elif roles.weights is None and column.name == "w":
            meaning, flag = "weights", "--weights"
        else:
            continue
        if not (table.values[:, column.index] < 0).any():
            notices.append(
                f"{table.source}: column {quoted(column.name)} {unasked[column.name]}; "
                f"if it holds {meaning}, give {flag} {quoted(column.name)}"
            )
    return notices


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

    def claim_first(self) -> str | None:
        first = next((name for name, column in self.free.items() if not column.left_out), None)
        return self.claim(first, "the target (the first column)")

    def claim_target(self, default: str | None) -> str:
        for reserved in _TARGET_NAMES:
            if names := [name for name in self.free if name.lower() == reserved]:
                break
        else:
            names = [name for name, column in self.free.items() if not column.left_out]
            names = {"first": names[:1], "last": names[-1:]}.get(default or "", [])
        if len(names) != 1:
            numeric = self.table.numeric_names
            offered = [name for name in numeric if name in self.free] or numeric
            raise InputError(
                f"{self.table.source}: can't tell which column to predict; "
                f"give --target one of {listed(offered)}"
            )
        return self.free.pop(names[0]).name

    def _resolve(self, key: str | int, flag: str) -> str:
        text = " ".join(str(key).split())
        if isinstance(key, str) and (text in self.free or text in self.claimed_by):
            return text
        names = self.table.names
        if text.removeprefix("-").isdecimal() and 1 <= abs(number := int(text)) <= len(names):
            return names[number - 1 if number > 0 else number]
        if name := self.table.find(text):
            return name
        offered = listed(self.table.numeric_names)
        raise self.table.no_column(
            text, f"give {flag} a number from 1 to {len(names)} or one of {offered}"
        )
