"""Delimited text to a Table."""

import re
from collections.abc import Callable
from functools import partial
from itertools import islice
from operator import itemgetter
from typing import IO

from cfr.data.dialect import commonest_mark, find_delimiter
from cfr.data.filling import RowSource, is_enough, read_rows
from cfr.data.ledger import Ledger, Reason
from cfr.data.limits import MAX_IDLE_LINES, MAX_PREAMBLE_LINES
from cfr.data.options import DELIMITER_MARK, DELIMITER_WORDS, ReadOptions
from cfr.data.rows import numbered_lines, split_lines
from cfr.data.table import Table
from cfr.data.words import is_number

_EXCEL_HINT = re.compile(rf'"?sep=({DELIMITER_MARK})"?[,;\t]*', re.IGNORECASE)
_PLAIN_LINE = re.compile(r"(?!\s*#)[,;|\s]*+.")
_TAGGED_LINE = re.compile(r"\s*#(?:\w| \d)")


def read_text(text: IO[str], options: ReadOptions, source: str) -> Table:
    _, first = next(numbered_lines(text, Ledger(source)), (1, ""))
    hint = _EXCEL_HINT.fullmatch(first)
    given = options.delimiter or (hint[1] if hint else None)
    delimiter = DELIMITER_WORDS.get(given, given) if given else _seen_delimiter(text, source)

    def start() -> RowSource:
        ledger = Ledger(source)
        lines = numbered_lines(text, ledger)
        if hint:
            ledger.enter(Reason.TITLE, next(lines)[0], [first])
        return RowSource(ledger, partial(split_lines, lines, delimiter, ledger), delimiter)

    return read_rows(start, options)


def _seen_delimiter(text: IO[str], source: str) -> str:
    plain = _first_lines(text, _PLAIN_LINE.match, source)
    delimiter = find_delimiter(plain)
    if not (delimiter or (plain and is_number(plain[-1]))):  # All rows may have labels like #1.
        delimiter = find_delimiter(_first_lines(text, _TAGGED_LINE.match, source))
    return delimiter or commonest_mark(plain)


def _first_lines(text: IO[str], is_wanted: Callable[[str], object], source: str) -> list[str]:
    top = map(itemgetter(1), islice(numbered_lines(text, Ledger(source)), MAX_IDLE_LINES))
    lines = islice(filter(str.strip, top), 2 * MAX_PREAMBLE_LINES)
    sample, characters = [], 0
    for line in filter(is_wanted, lines):
        sample.append(line)
        characters += len(line)
        if is_enough(len(sample), characters):
            break
    return sample
