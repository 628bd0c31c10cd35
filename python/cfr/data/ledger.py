"""The account of a file's lines. Each is blank, the header, a row of data, or in a notice."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum

from cfr.base.wording import counted, quoted
from cfr.data.limits import MAX_IDLE_LINES, MAX_PREAMBLE_LINES
from cfr.errors import InputError


class Reason(Enum):
    """Why a line is no row of data: what to count, and the notice."""

    BLANK = "blank line", ""
    HEADER = "header", ""
    TITLE = "line", "skipped {count} above the data, from {place}: {text}"
    UNITS = "line", "skipped {count} of units under the names, from {place}: {text}"
    COMMENT = "comment line", "dropped {count}, the first on {place}"
    CONTINUED = "line", "took {count} as the rest of a quoted cell, the first on {place}"
    RAGGED = "ragged row", "dropped {count}, the first on {place}"
    SUMMARY = "summary row", "dropped {count}, the first on {place}"


class Ledger:
    """Whatever passes over a line enters it here. `close` checks that none was forgotten."""

    def __init__(self, source: str, line_word: str = "line") -> None:
        self.source = source
        """The file, as messages name it."""
        self.line_word = line_word
        self.lines_read = 0
        self.counts: Counter[Reason] = Counter()
        self._firsts: dict[Reason, tuple[int, Sequence[str]]] = {}
        self._remarks: list[str] = []
        self._entered = 0

    def enter(self, reason: Reason, line: int, cells: Sequence[str] = (), count: int = 1) -> None:
        """`count` lines, of which this is the first."""
        self.counts[reason] += count
        if reason not in self._firsts or line < self._firsts[reason][0]:
            self._firsts[reason] = line, cells
        self._entered += count
        is_preamble = reason is Reason.COMMENT or line == self._entered
        limit = MAX_PREAMBLE_LINES if is_preamble else MAX_IDLE_LINES
        # As many as there are rows are free, so that a file of any length may be double-spaced.
        if self.counts[reason] - (self.lines_read - self._entered) > limit >= count:
            lines = f"{reason.value[0]}s"
            raise InputError(
                f"{self.source} has over {limit:,} more {lines} than rows of data, which is the "
                f"limit; remove its {lines}"
            )

    def remark(self, text: str) -> None:
        self._remarks.append(f"{self.source}: {text}")

    def place(self, line: int) -> str:
        return f"{self.line_word} {line}"

    def error(self, line: int, text: str) -> InputError:
        return InputError(f"{self.source}, {self.place(line)}: {text}")

    def close(self, rows: int) -> tuple[str, ...]:
        """The notices, given how many rows of data were kept."""
        if rows + self._entered != self.lines_read:
            raise AssertionError(
                f"{self.source}: accounted for {rows + self._entered} of {self.lines_read} lines"
            )
        notices = []
        for reason, (line, cells) in sorted(self._firsts.items(), key=lambda item: item[1][0]):
            noun, notice = reason.value
            if notice:
                count, text = counted(self.counts[reason], noun), " ".join(" ".join(cells).split())
                notice = notice.format(count=count, place=self.place(line), text=quoted(text))
                notices.append(f"{self.source}: {notice}")
        return (*notices, *self._remarks)
