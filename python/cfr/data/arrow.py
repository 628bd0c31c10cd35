"""A Parquet or Arrow file to a Table. Its numbers never pass through text."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from cfr.base.typing import Floats
from cfr.base.wording import quoted
from cfr.data._cells import GridBuilder
from cfr.data.checks import check_length, check_width
from cfr.data.decimals import confirm_decimal
from cfr.data.grid import NUMBER, Grid, Texts
from cfr.data.ledger import Ledger
from cfr.data.limits import check_expansion
from cfr.data.options import ReadOptions
from cfr.data.table import Table
from cfr.data.tabulating import tabulate
from cfr.errors import InputError

_UNNAMED_INDEX = "__index_level_0__"


def read_arrow(content: bytes, kind: str, options: ReadOptions, source: str) -> Table:
    """`kind` is "Parquet" or "Arrow"."""
    ledger = Ledger(source, line_word="row")
    try:
        frame = (_load_parquet if kind == "Parquet" else _load_arrow)(content, source)
        frame.validate(full=True)
        frame = frame.select(_order(frame.schema))
        values, texts = np.empty(frame.shape, order="F"), {}
        for index, column in enumerate(frame.columns):
            values[:, index], found = _cells(column, options.decimal, ledger)
            if found:
                texts[index] = found
    except InputError, MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(
            f"{source} can't be read as {kind} ({quoted(str(error))}); save it again"
        ) from None
    ledger.lines_read = len(values)
    names = ["" if name == _UNNAMED_INDEX else name for name in frame.column_names]
    return tabulate(names, Grid(values, np.arange(1, len(values) + 1), texts), options, ledger)


def _load_parquet(content: bytes, source: str) -> Any:
    about = pq.read_metadata(pa.BufferReader(content))
    _check_size(about.num_rows, about.num_columns, len(content), source)
    unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
    check_expansion(len(content), unpacked, source)
    # As a dictionary, a long text that fills a column is held only once.
    paths = [about.schema.column(index).path for index in range(about.num_columns)]
    return pq.ParquetFile(pa.BufferReader(content), read_dictionary=paths).read(use_threads=False)


def _load_arrow(content: bytes, source: str) -> Any:
    file = pa.ipc.open_file(content)
    batches, rows, unpacked = [], 0, 0
    for index in range(file.num_record_batches):
        batches.append(file.get_batch(index))
        rows, unpacked = rows + batches[-1].num_rows, unpacked + batches[-1].nbytes
        check_expansion(len(content), unpacked, source)
    _check_size(rows, len(file.schema), len(content), source)
    return pa.Table.from_batches(batches, file.schema)


def _check_size(rows: int, columns: int, size: int, source: str) -> None:
    check_width(columns, source)
    check_length(rows if columns else 0, source, least=1)
    check_expansion(size, np.dtype(np.float64).itemsize * rows * columns, source)


def _order(schema: Any) -> list[int]:
    """pandas puts its index last, where it would be taken for the target. In a CSV it is first."""
    index = (schema.pandas_metadata or {}).get("index_columns", [])
    return sorted(range(len(schema)), key=lambda column: schema.field(column).name not in index)


def _cells(column: Any, decimal: str | None, ledger: Ledger) -> tuple[Floats, Texts | None]:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if pa.types.is_decimal(kind):  # Arrow's direct cast isn't correctly rounded.
        return _numbers(column.cast(pa.string()).cast(pa.float64()))
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return _numbers(column.cast(pa.float64(), safe=False))
    try:
        if not pa.types.is_dictionary(column.type):
            column = column.cast(pa.large_string()).dictionary_encode()
        column = column.unify_dictionaries().combine_chunks()
        labels = column.dictionary.cast(pa.large_string()).to_pylist()
    except pa.ArrowNotImplementedError, pa.ArrowInvalid:  # Lists, records and bytes have no text.
        return np.full(len(column), np.nan), Texts([f"<{kind}>"], np.zeros(len(column), np.int32))
    codes = np.nan_to_num(_floats(column.indices.cast(pa.float64())), nan=len(labels))
    return _parsed([label or "" for label in (*labels, "")], codes.astype(np.intp), decimal, ledger)


def _floats(array: Any) -> Floats:
    """NaN for null. Arrow's own conversion would import pandas, which takes a second."""
    mask, data = array.buffers()
    values = np.frombuffer(data, np.float64, len(array), 8 * array.offset)
    if not array.null_count:
        return values
    is_valid = np.unpackbits(np.frombuffer(mask, np.uint8), bitorder="little")
    return np.where(is_valid[array.offset :][: len(array)], values, np.nan)


def _numbers(column: Any) -> tuple[Floats, Texts | None]:
    values = _floats(column.combine_chunks())
    if np.isfinite(values).all():
        return values, None
    faults = [np.isnan(values), values == np.inf, values == -np.inf]
    codes = np.select(faults, [0, 1, 2], NUMBER).astype(np.int32)
    # pandas writes NaN as an empty cell, and as null.
    return np.where(codes == NUMBER, values, np.nan), Texts(["", "inf", "-inf"], codes)


def _parsed(
    labels: list[str], codes: Any, decimal: str | None, ledger: Ledger
) -> tuple[Floats, Texts | None]:
    """A column of text, which may hold numbers. Each distinct cell is parsed once."""
    used, firsts, codes = np.unique(codes, return_index=True, return_inverse=True)

    def built(mark: str, is_settled: bool) -> GridBuilder:
        builder = GridBuilder(2, 2, mark, is_settled)
        # The second cell keeps a row from being blank.
        builder.fill((row + 1, [labels[code], 0.5]) for row, code in zip(firsts, used, strict=True))
        return builder

    builder = built(decimal or ".", decimal is not None)
    if (mark := confirm_decimal(builder, False, ledger)) != builder.decimal:
        builder = built(mark, True)
    grid = Grid.built_by(builder)
    texts = grid.texts.get(0)
    return grid.values[codes, 0], texts and texts.take(codes)
