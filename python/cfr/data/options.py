"""What the user says about a file."""

import re
from dataclasses import dataclass

from cfr.base.wording import quoted
from cfr.data.rows import SPACES
from cfr.errors import InputError

DELIMITER_WORDS = {"tab": "\t", "\\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";"}
DELIMITER_MARK = r"[\t ,;:|/^~&@!*]"


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a matter to be seen from the file."""

    encoding: str | None = None
    sheet: str | int | None = None
    """A name, or a number counted from 1."""
    delimiter: str | None = None
    """One character, or "tab", "space", "comma" or "semicolon"."""
    decimal: str | None = None
    header: bool | None = None
    drop_missing: bool = False
    keep_all_rows: bool = False
    """Whether rows that look like totals, or like data behind a #, are data."""

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal must be . or , and not {quoted(str(self.decimal))}")
        mark = self.delimiter
        if not (mark is None or mark in DELIMITER_WORDS or re.fullmatch(DELIMITER_MARK, mark)):
            raise InputError(
                f"--delimiter can't be {quoted(mark)}; give a mark such as ; or |, or tab or space"
            )
