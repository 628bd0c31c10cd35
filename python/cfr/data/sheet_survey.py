"""What calamine doesn't tell of an .xlsx sheet: its extent, what is hidden, and bare formulas.

The XML is searched with patterns, since parsing it in Python takes several times as long as
reading the cells.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from cfr.base.wording import quoted
from cfr.data.limits import FREE_CELLS, MAX_SPARSENESS, check_expansion
from cfr.errors import InputError

_BOOK, _LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_TEXTS = "xl/sharedStrings.xml"
_SHORT_TEXT = 250
_BLOCK_BYTES = 1 << 20
_LAST_COLUMN = 16_384

_PREFIX = re.compile(rb"<(/?)\w+:")
_PLACE = rb"""(?=[^<>]*?\sr=["']([A-Z]{1,3})(\d{1,10}))"""
_FILLED_CELL = re.compile(rb"<c" + _PLACE + rb"[^<>]*+(?<!/)>(?!\s*</c>)")
_FORMULA = re.compile(
    rb"<c" + _PLACE + rb"([^<>]*+)>\s*<f\b[^<>]*+(?:(?<=/)>|>[^<]*+</f>)\s*(?:<v>([^<]*+))?"
)
_HIDDEN = re.compile(rb"""<(row|col)(\s[^<>]*?hidden=["'](?:1|true)[^<>]*+)""")
_NUMBER_ATTRIBUTE = re.compile(rb"""\s(\w+)=["'](\d{1,10})""")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]*+>\s*<v>(\d+)""")
_TEXT_RESULT = re.compile(rb"""\st=["'](?:str|inlineStr)""")


@dataclass(frozen=True)
class Survey:
    """Lines count from 1, and columns from 0."""

    hidden_lines: list[int] = field(default_factory=list)
    hidden_columns: set[int] = field(default_factory=set)
    unsaved: dict[int, list[int]] = field(default_factory=dict)
    """By line, the columns of the formulas that have no saved value."""

    def hidden_among(self, lines: NDArray[np.int64]) -> list[int]:
        return list(lines[np.isin(lines, self.hidden_lines)])


def survey_sheet(archive: ZipFile, size: int, name: str, source: str) -> Survey | None:
    """None for another kind of workbook. Refuses a sheet that is past a limit."""
    if _BOOK not in archive.namelist():
        return None
    book = ElementTree.fromstring(archive.read(_BOOK))
    survey, extent = Survey(), _Extent()
    # XlsxWriter saves a 0 for each formula, and asks the spreadsheet to compute them all.
    are_zeros_unsaved = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    zeros = []
    lengths, text_bytes = _shared_lengths(archive), 0
    with archive.open(_sheet_path(archive, book, name)) as xml:
        for block in _blocks(xml):
            extent.add(_FILLED_CELL.findall(block))
            if lengths:  # Each cell gets its own copy of a text that the file holds once.
                text_bytes += sum(lengths.get(index, 0) for index in _SHARED_TEXT.findall(block))
                check_expansion(size, text_bytes, source)
            if b"hidden" in block:
                _add_hidden(block, survey)
            for letters, line, attributes, value in (
                _FORMULA.findall(block) if b"<f" in block else ()
            ):
                if value == b"0" and are_zeros_unsaved:
                    zeros.append((int(line), _column(letters)))
                elif value:
                    are_zeros_unsaved = False
                elif not _TEXT_RESULT.search(attributes):
                    survey.unsaved.setdefault(int(line), []).append(_column(letters))
    for line, column in zeros if are_zeros_unsaved else ():
        survey.unsaved.setdefault(line, []).append(column)
    extent.check(f"{source}, sheet {quoted(name)},")
    return survey


def _sheet_path(archive: ZipFile, book: ElementTree.Element, name: str) -> str:
    links = {
        link.get("Id"): link.attrib["Target"]
        for link in ElementTree.fromstring(archive.read(_LINKS))
    }
    targets = {
        sheet.get("name"): links.get(value, "")
        for sheet in book.iterfind("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }
    return "xl/" + targets[name].removeprefix("/").removeprefix("xl/")


def _shared_lengths(archive: ZipFile) -> dict[bytes, int]:
    """By their numbers, the sizes of the long texts that cells may refer to."""
    xml = archive.read(_TEXTS) if _TEXTS in archive.namelist() else b""
    sizes = map(len, re.split(rb"</(?:\w+:)?si>", xml))
    return {b"%d" % index: size for index, size in enumerate(sizes) if size > _SHORT_TEXT}


def _blocks(xml: IO[bytes]) -> Iterator[bytes]:
    """Each ends with a row, and its tags have no namespace prefix."""
    rest = b""
    while block := xml.read(max(_BLOCK_BYTES, len(rest))):
        rows, end, rest = (rest + block).rpartition(b"row>")
        yield _PREFIX.sub(rb"<\1", rows + end) if rows.endswith(b":") else rows + end


def _add_hidden(block: bytes, survey: Survey) -> None:
    for tag, attributes in _HIDDEN.findall(block):
        numbers = {key: int(value) for key, value in _NUMBER_ATTRIBUTE.findall(attributes)}
        if tag == b"row":
            survey.hidden_lines.append(numbers.get(b"r", 0))
        else:
            last = min(numbers[b"max"], _LAST_COLUMN)
            survey.hidden_columns.update(range(numbers[b"min"] - 1, last))


@cache
def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


class _Extent:
    """How many cells are filled, and which lie farthest right and farthest down."""

    def __init__(self) -> None:
        self.filled = 0
        self.right = self.bottom = (b"A", b"1")

    def add(self, cells: list[tuple[bytes, bytes]]) -> None:
        self.filled += len(cells)
        by_column, by_line = dict(cells), {line: letters for letters, line in cells}
        self.right = max([self.right, *by_column.items()], key=lambda cell: _column(cell[0]))
        line = max([self.bottom[1], *by_line], key=int)
        self.bottom = by_line.get(line, self.bottom[0]), line

    def check(self, sheet: str) -> None:
        area = (_column(self.right[0]) + 1) * int(self.bottom[1])
        if area > max(FREE_CELLS, MAX_SPARSENESS * self.filled):
            far = dict.fromkeys(b"".join(cell).decode() for cell in (self.right, self.bottom))
            raise InputError(
                f"{sheet} spans {area:,} cells, out to {' and '.join(far)}, but fills only "
                f"{self.filled:,}, which is past the limit; delete the cells outside the table"
            )
