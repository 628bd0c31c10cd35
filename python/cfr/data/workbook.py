"""A workbook's sheet to a Table."""

import io
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from cfr.base.wording import counted, listed, quoted, shortened
from cfr.data.filling import RowSource, read_rows
from cfr.data.ledger import Ledger
from cfr.data.limits import check_expansion
from cfr.data.options import ReadOptions
from cfr.data.rows import Comment, Row
from cfr.data.sheet_survey import Survey, survey_sheet
from cfr.data.table import Table
from cfr.data.words import UNSAVED_FORMULA, is_comment
from cfr.errors import InputError

_DAMAGE = (CalamineError, BadZipFile, ParseError, KeyError, NotImplementedError, zlib.error)


def read_workbook(content: bytes, options: ReadOptions, source: str) -> Table:
    try:
        archive = ZipFile(io.BytesIO(content)) if is_zipfile(io.BytesIO(content)) else None
        if archive:
            check_expansion(len(content), sum(p.file_size for p in archive.infolist()), source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        name = _sheet_name(book, options.sheet, source)
        survey = survey_sheet(archive, len(content), name, source) if archive else None
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    except _DAMAGE as error:
        raise InputError(
            f"{source} can't be read as a workbook ({quoted(str(error))}); save it as .xlsx or CSV"
        ) from None

    def start() -> RowSource:
        ledger = Ledger(source)
        rows = _rows(sheet, survey or Survey(), ledger)
        return RowSource(ledger, lambda _: rows, None, survey.hidden_columns if survey else ())

    others = [
        quoted(each.name) + ("" if each.visible == SheetVisibleEnum.Visible else " (hidden)")
        for each in book.sheets_metadata
        if each.name != name
    ]
    choice = [f"read sheet {quoted(name)}, not {shortened(others)} (see --sheet)"] if others else []
    try:
        table = read_rows(start, options)
    except InputError as error:
        raise InputError("; ".join([str(error), *choice])) from None
    notices = [f"{source}: {notice}" for notice in (*choice, *_hidden(table, survey))]
    return replace(table, notices=(*notices, *table.notices))


def _sheet_name(book: CalamineWorkbook, sheet: str | int | None, source: str) -> str:
    """The sheet with this name or number, by default the first visible one."""
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    name = str(1 if sheet is None else sheet)
    if sheet is not None and name in book.sheet_names:
        return name
    if name.isdecimal() and 1 <= int(name) <= len(visible):
        return visible[int(name) - 1]
    raise InputError(
        f"{source} has no sheet {quoted(name)}; give --sheet one of {listed(book.sheet_names)}"
    )


def _rows(sheet: CalamineSheet, survey: Survey, ledger: Ledger) -> Iterator[Row]:
    """From cell A1. Numbers stay floats, and all else becomes text."""
    start, end = sheet.start or (0, 0), sheet.end or (-1, -1)
    # The library gives the empty rows above the first cell, but not the columns before it.
    filled: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True) if sheet.start else iter(())
    width = max(end[1], *map(max, survey.unsaved.values()), 0) + 1
    before, after = [""] * start[1], [""] * (width - end[1] - 1)
    below: Iterator[list[Any]] = repeat(
        [""] * sheet.width, max(survey.unsaved, default=0) - end[0] - 1
    )
    for line, row in enumerate(chain(filled, below), start=1):
        cells = [*before, *[c if type(c) in (float, str) else _as_text(c) for c in row], *after]
        for column in survey.unsaved.get(line, ()):
            cells[column] = UNSAVED_FORMULA
        ledger.lines_read = line
        yield line, Comment(cells) if isinstance(cells[0], str) and is_comment(cells[0]) else cells


def _as_text(cell: object) -> str:
    return cell.value if isinstance(cell, CellError) else str(cell)


def _hidden(table: Table, survey: Survey | None) -> Iterator[str]:
    if survey is None:
        yield "any hidden rows and columns are read too; save it as .xlsx to have them named"
        return
    if names := [column.name for column in table.columns if column.index in survey.hidden_columns]:
        yield f"has {counted(len(names), 'hidden column')}, used only if named: {listed(names)}"
    if lines := survey.hidden_among(table.lines):
        yield (
            f"read {counted(len(lines), 'hidden row')} as data, the first on line {lines[0]}; "
            "delete those that aren't"
        )
