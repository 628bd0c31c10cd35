"""A file's numbers, with what is needed to say where a fault lies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cfr.base.typing import Floats
from cfr.base.wording import counted, listed, quoted
from cfr.data.origins import Labels, Origins
from cfr.data.words import UNSAVED_FORMULA, is_number
from cfr.errors import InputError
from cfr.expression.names import Spellings


@dataclass(frozen=True)
class Column:
    name: str
    index: int
    """Its place in `Table.values`."""
    first_fault: str | None
    """The first cell that is no finite number."""
    left_out: str | None
    """Why the column is given no role unless the user asks for it."""


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    """The file, as messages name it."""
    columns: tuple[Column, ...]
    values: Floats
    """NaN wherever a cell is no finite number. That is a fault only if the column is used."""
    lines: NDArray[np.int64]
    has_header: bool
    drop_missing: bool
    notices: tuple[str, ...]
    line_word: str = "line"
    """What messages call the entries of `lines`."""
    labels: Labels | None = None

    @property
    def origins(self) -> Origins:
        return Origins(self.lines, self.line_word, self.labels)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def numeric_names(self) -> tuple[str, ...]:
        """Those worth offering for a role."""
        return tuple(column.name for column in self.columns if not column.left_out)

    def find(self, word: str) -> str | None:
        """The name of the column that the user means."""
        return Spellings(self.names).find(word)

    def no_column(self, name: str, remedy: str) -> InputError:
        return InputError(f"{self.source} has no column {quoted(name)}; {remedy}")

    def locate(self, row: int, column: Column) -> str:
        return f"{self.source}, {self.line_word} {self.lines[row]}, column {quoted(column.name)}"

    def sound_rows(self, used: Sequence[Column]) -> tuple[NDArray[np.intp], list[str]]:
        """The rows with a number in every used column, and a notice if others were dropped."""
        faulty = sorted((c for c in used if c.first_fault is not None), key=lambda c: c.index)
        if not faulty:
            return np.arange(len(self.values)), []
        missing = np.isnan(self.values)[:, [column.index for column in faulty]]
        is_dropped = missing.any(axis=1)
        for column, is_missing in zip(faulty, missing.T, strict=True):
            if is_missing.all():
                raise InputError(
                    f"{self.locate(0, column)}: {_describe(column)}, and no row has a number "
                    "there; write plain numbers, or choose other columns with --target or --inputs"
                )
        row = int(is_dropped.argmax())
        names = listed([column.name for column in faulty])
        if not self.drop_missing:
            column, others = faulty[int(missing[row].argmax())], int(missing.sum()) - 1
            also = f", with {counted(others, 'more empty or faulty cell')} in {names}"
            raise InputError(
                f"{self.locate(row, column)}: {_describe(column)}{also if others else ''}; "
                f"correct the file, or give --drop-missing to drop "
                f"{counted(int(is_dropped.sum()), 'row')}"
            )
        notice = (
            f"{self.source}: dropped {counted(int(is_dropped.sum()), 'row')} with missing values "
            f"in {names}, the first on {self.line_word} {self.lines[row]}"
        )
        return np.flatnonzero(~is_dropped), [notice]

    def gather(self, rows: NDArray[np.intp], columns: Sequence[Column]) -> Floats:
        """A copy of these rows of these columns."""
        indices = np.array([column.index for column in columns], dtype=np.intp)
        gathered: Floats = self.values[np.ix_(rows, indices)]
        return gathered


def _describe(column: Column) -> str:
    cell = column.first_fault
    if not cell:
        return "the cell is empty"
    if cell == UNSAVED_FORMULA:
        return "the cell is a formula with no saved value (open and save the workbook to get one)"
    if is_number(cell):
        return f"{quoted(cell)} has another decimal mark than the one in use (see --decimal)"
    return f"{quoted(cell)} is not a finite number"
