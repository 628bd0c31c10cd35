"""Giving a table's columns their roles: target, input, or one of `ROLES`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cfr.base.typing import Floats
from cfr.base.wording import listed, quoted
from cfr.data import checks
from cfr.data.dataset import Dataset
from cfr.data.roles import ROLES, PerRow
from cfr.data.table import Column, Table
from cfr.errors import InputError

_TARGET_NAMES = ("target", "y")


@dataclass(frozen=True)
class RoleOptions(PerRow[str | int]):
    """The user's choices, each a column's name or its number from 1, and the command's rules."""

    target: str | int | None = None
    inputs: Sequence[str | int] | None = None
    default_target: Literal["first", "last"] | None = None
    """The target if no column is named target or y. None makes that an error."""
    reserved_names: bool = False
    """Whether a column with a role's reserved name, such as w, has that role."""
    last_is_weight: bool = False
    first_is_target: bool = False
    """Whether the first column of numbers is the target, whatever the columns' names."""
    ignores_w: bool = False
    """Whether a column named w gets no role."""


@dataclass(frozen=True)
class Roles(PerRow[str]):
    target: str
    inputs: tuple[str, ...]

    def __str__(self) -> str:
        single = {"target": self.target} | {ROLES[k].label: v for k, v in self.per_row.items()}
        parts = [f"{role} {quoted(name)}" for role, name in single.items()]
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
    per_row = {key: columns.claim(getattr(options, key), f"--{key}") for key in ROLES}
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
    if options.last_is_weight and per_row["weights"] is None:
        last = next((c for c in reversed(table.columns) if not c.left_out), table.columns[-1])
        per_row["weights"] = columns.claim(last.name, "the weight (the last column)")
    if options.reserved_names:
        for key, role in ROLES.items():
            per_row[key] = per_row[key] or columns.claim_if_free(role.reserved_name)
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
    roles = Roles(target, tuple(filter(None, inputs)), **per_row)
    unasked = {name: "is an input" for name in roles.inputs if options.inputs is None}
    if not is_target_given:
        unasked[target] = "is the target"
    if "dy" in columns.free:
        unasked.setdefault("dy", "isn't used")
    return select(
        table, roles, notices + _lookalike_notices(table, roles, unasked), checks.MIN_ROWS
    )


def _lookalike_notices(table: Table, roles: Roles, unasked: dict[str, str]) -> list[str]:
    """Notices of columns that look like a role's, but got another by default.

    A name doesn't settle it: dy may be a displacement, and w a width.
    """
    target = f"(?:y|{re.escape(roles.target)})"
    return [
        f"{table.source}: column {quoted(column.name)} {unasked[column.name]}; "
        f"if it holds {role.plural}, give --{key} {quoted(column.name)}"
        for column in table.columns
        if column.name in unasked and not column.left_out
        for key, role in ROLES.items()
        if key not in roles.per_row and re.fullmatch(role.lookalike.format(target), column.name)
        if not (table.values[:, column.index] < 0).any()
    ]


def select(table: Table, roles: Roles, notices: Sequence[str], least_rows: int) -> Selection:
    """Take the columns of these roles out of the table, and check them."""
    by_name = {column.name: column for column in table.columns}
    used = (roles.target, *roles.inputs, *roles.per_row.values())
    rows, dropped = table.sound_rows([by_name[name] for name in used])
    source = f"{table.source}, without its faulty rows," if dropped else table.source
    checks.check_length(len(rows), source, least_rows)

    def values(name: str) -> Floats:
        return table.gather(rows, [by_name[name]])[:, 0]

    def checked(key: str, name: str) -> Floats:
        column = values(name)
        ROLES[key].check(column, table.source, lambda row: table.locate(rows[row], by_name[name]))
        return column

    per_row = {key: checked(key, name) for key, name in roles.per_row.items()}
    X = table.gather(rows, [by_name[name] for name in roles.inputs])
    origins = table.origins.take(rows)
    dataset = Dataset(X, values(roles.target), roles.inputs, roles.target, origins, **per_row)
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
