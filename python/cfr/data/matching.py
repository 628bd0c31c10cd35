"""Finding a model's columns again in a test file or a file to predict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cfr.base.typing import Floats
from cfr.base.wording import listed, quoted
from cfr.data.checks import check_length
from cfr.data.selection import Roles, Selection, select
from cfr.data.table import Table
from cfr.errors import InputError
from cfr.expression.names import match_labels


@dataclass(frozen=True, eq=False)
class PredictionRows:
    X: Floats
    """A column for each of the model's inputs. Those that it doesn't use are zero."""
    y: Floats | None
    """The target, if the file has it in every row."""
    lines: NDArray[np.int64]
    """Each row's line in the file."""
    notices: tuple[str, ...]


def respell(table: Table, names: Iterable[str | None]) -> Table:
    """The table under these names, where it has their safe names or other Unicode forms."""
    found = match_labels([name for name in names if name is not None], table.names)
    renamed = {label: name for name, label in found.items() if label != name}
    if not (renamed and table.has_header):
        return table
    columns = tuple(replace(c, name=renamed.get(c.name, c.name)) for c in table.columns)
    notice = f"{table.source}: took {listed([*renamed])} for {listed([*renamed.values()])}"
    return replace(table, columns=columns, notices=(*table.notices, notice))


def match_roles(table: Table, roles: Roles) -> Selection:
    """The test data in a table. It needs only the target and the inputs."""
    table = respell(table, [*roles.inputs, roles.target, *roles.per_row.values()])
    _require(table, [roles.target, *roles.inputs])
    notices, present = [*table.notices], {}
    for key, name in roles.per_row.items():
        if name in table.names:
            present[key] = name
        else:
            notices.append(f"{table.source} has no column {quoted(name)}, so is scored without it")
    return select(table, Roles(roles.target, roles.inputs, **present), notices, least_rows=1)


def match_inputs(
    table: Table, names: Sequence[str], used: Iterable[int] | None = None, target: str | None = None
) -> PredictionRows:
    """The rows to predict. Only the inputs whose indices are in `used` need be in the table."""
    table = respell(table, [*names, target])
    indices = list(range(len(names)) if used is None else used)
    notices = [*table.notices]
    if not table.has_header and len(table.columns) == len(names):
        by_name = dict(zip(names, table.columns, strict=True))
        notices.append(f"{table.source} has no header; took its columns as {listed(names)}")
    else:
        _require(table, [names[index] for index in indices])
        by_name = {column.name: column for column in table.columns}
    inputs = [by_name[names[index]] for index in indices]
    rows, dropped = table.sound_rows(inputs)
    check_length(len(rows), f"{table.source}, without its faulty rows,", least=1)
    X = np.zeros((len(rows), len(names)))
    X[:, indices] = table.gather(rows, inputs)

    y = None
    if target in by_name and target not in names:
        y = table.gather(rows, [by_name[target]])[:, 0]
        if np.isnan(y).any():
            y = None
            notices.append(f"{table.source}: column {quoted(target)} has gaps, so isn't scored")
    return PredictionRows(X, y, table.lines[rows], (*notices, *dropped))


def _require(table: Table, names: Sequence[str]) -> None:
    present = set(table.names)
    if absent := [name for name in names if name not in present]:
        has = f"has {listed(table.names)}" if table.has_header else "has no header"
        raise InputError(
            f"{table.source} lacks {listed(absent)} and {has}; "
            "name its columns as in the training data"
        )
