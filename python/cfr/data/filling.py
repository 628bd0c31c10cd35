"""Rows of cells, from text or from a sheet, to a Table. Their first rows show the layout."""

from array import array
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import mode

from cfr.base.wording import counted
from cfr.data._cells import GridBuilder, filled_width
from cfr.data.checks import check_width
from cfr.data.comments import Tags, as_header, is_tagged_row
from cfr.data.decimals import confirm_decimal, guess_decimal
from cfr.data.grid import Grid
from cfr.data.header import Layout, find_layout
from cfr.data.ledger import Ledger, Reason
from cfr.data.limits import MAX_SPARSENESS
from cfr.data.options import ReadOptions
from cfr.data.rows import SPACES, Comment, Row, as_text
from cfr.data.table import Table
from cfr.data.tabulating import tabulate

_SAMPLE_ROWS = 300
_SAMPLE_CHARACTERS = 100_000
_LEAST_SAMPLE_ROWS = 10


@dataclass(frozen=True)
class RowSource:
    """One pass over a file. It enters in the ledger the lines that it doesn't give as rows."""

    ledger: Ledger
    rows: Callable[[GridBuilder | None], Iterator[Row]]
    """The rows not yet read. It may hand some straight to the builder."""
    delimiter: str | None = None
    hidden_columns: Container[int] = ()


def read_rows(
    start: Callable[[], RowSource], options: ReadOptions, decimal: str | None = None
) -> Table:
    """`start` is called again if rows far down show another decimal mark than the first ones."""
    source = start()
    ledger = source.ledger
    sample = _sample(source.rows(None), ledger)
    tags = Tags.seen_in(sample)
    rows = [row for row in sample if type(row[1]) is not Comment or tags.is_row(*row)]
    layout = _lay_out(sample, rows, options.header, source.delimiter == SPACES, ledger)
    body = rows[layout.start :]

    decimal = decimal or options.decimal
    builder = _new_builder(layout, body, *((decimal, True) if decimal else guess_decimal(body)))
    tagged = _fill(builder, chain(body, source.rows(builder)), tags, options.drop_missing, ledger)
    decimal = confirm_decimal(builder, source.delimiter == ";", ledger)
    if decimal != builder.decimal:
        del builder
        return read_rows(start, options, decimal)
    grid = Grid.built_by(builder)
    del builder
    return tabulate(layout.names, grid, options, ledger, tagged, source.hidden_columns)


def is_enough(rows: float, characters: int) -> bool:
    """Whether a sample of this size shows a file's form. Fewer rows do if they are long."""
    return rows >= (_SAMPLE_ROWS if characters < _SAMPLE_CHARACTERS else _LEAST_SAMPLE_ROWS)


def _sample(rows: Iterable[Row], ledger: Ledger) -> list[Row]:
    """The first rows that aren't blank, with the comments that could be rows or names."""
    sample: list[Row] = []
    count, characters, follows_remark = 0.0, 0, False
    for line, cells in rows:
        if not (width := filled_width(cells)):
            ledger.enter(Reason.BLANK, line)
            continue
        is_comment = type(cells) is Comment
        is_remark = is_comment and not is_tagged_row(cells)
        if is_remark and follows_remark:
            ledger.enter(Reason.COMMENT, sample[-1][0])
            sample[-1] = line, cells
            continue
        sample.append((line, cells))
        follows_remark = is_remark
        if not is_remark:
            check_width(width, ledger.source)
            # Many rows may have been struck out before the first that counts.
            count += 0.1 if is_comment else 1
        characters += len(cells) + len("".join(as_text(cells)))
        if is_enough(count, characters):
            break
    return sample


def _lay_out(
    sample: Sequence[Row], rows: Sequence[Row], header: bool | None, spaced: bool, ledger: Ledger
) -> Layout:
    """Accounts for all of the sample but the data."""
    lines = {line for line, _ in rows}
    comments = [(line, as_header(cells, spaced)) for line, cells in sample if line not in lines]
    texts = [(line, as_text(cells)) for line, cells in rows]
    layout = find_layout(texts, comments, header, spaced, ledger)
    if layout.names and layout.line not in lines:
        ledger.remark(f"took the names from the comment on line {layout.line}")
    for line, _ in comments:
        ledger.enter(Reason.HEADER if line == layout.line else Reason.COMMENT, line)
    for line, cells in texts[: layout.start]:
        reason = Reason.UNITS if layout.names and line > layout.line else Reason.TITLE
        ledger.enter(Reason.HEADER if line == layout.line else reason, line, cells)
    return layout


def _new_builder(
    layout: Layout, body: Sequence[Row], decimal: str, is_settled: bool
) -> GridBuilder:
    """Rows needn't have the empty cells at the end of the header."""
    widths = [filled_width(cells) for _, cells in body]
    if layout.names is None:
        least, most = mode(widths), mode(len(cells) for _, cells in body)
    else:
        least, most = filled_width(layout.names), len(layout.names)
    width = max(least, min(max(widths), most))
    # One stray cell far to the right must not make every short row as wide in memory.
    return GridBuilder(width, max(least, width // MAX_SPARSENESS), decimal, is_settled)


def _fill(
    builder: GridBuilder, rows: Iterator[Row], tags: Tags, drop_missing: bool, ledger: Ledger
) -> Sequence[int]:
    """Gives each row to the builder or to the ledger. Returns the rows' lines that start with #."""
    tagged = array("q")
    while row := builder.fill(rows):
        line, cells = row
        if not (width := filled_width(cells)):
            ledger.enter(Reason.BLANK, line)
        elif type(cells) is Comment and not tags.is_row(line, cells):
            ledger.enter(Reason.COMMENT, line)
        elif type(cells) is Comment and not builder.fill([(line, list(cells))]):
            tagged.append(line)
        elif drop_missing:
            ledger.enter(Reason.RAGGED, line)
        else:
            count = len(cells) if len(cells) < builder.width else width
            raise ledger.error(
                line,
                f"{counted(count, 'cell')} where the table has {counted(builder.width, 'column')}; "
                "correct the line, or give --drop-missing to drop it",
            )
    return tagged
