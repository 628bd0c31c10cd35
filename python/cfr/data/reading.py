"""A file to a Table. Its kind is told by its content."""

import os

from cfr.data.options import ReadOptions
from cfr.data.source import open_bytes, open_text, starts_with, whole_bytes
from cfr.data.table import Table
from cfr.data.text import read_text
from cfr.errors import InputError

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# The byte after PAR1 tells Parquet from text whose first column has that name.
_ARROW_FORMATS = {"Parquet": b"PAR1\x15", "Arrow": b"ARROW1\0\0"}


def read_table(path: str | os.PathLike[str], options: ReadOptions | None = None) -> Table:
    """Read text, a workbook, Parquet or Arrow, gzipped or not. The path "-" is standard input."""
    path, options = os.fspath(path), options or ReadOptions()
    source = "standard input" if path == "-" else path
    with open_bytes(path, source) as stream:
        if starts_with(stream, *_WORKBOOKS):
            from cfr.data.workbook import read_workbook

            return read_workbook(whole_bytes(stream), options, source)
        if options.sheet is not None:
            raise InputError(f"{source} is not a workbook; leave out --sheet")
        for kind, signature in _ARROW_FORMATS.items():
            if starts_with(stream, signature):
                return _read_arrow(whole_bytes(stream), kind, options, source)
        with open_text(stream, options.encoding, source) as text:
            return read_text(text, options, source)


def _read_arrow(content: bytes, kind: str, options: ReadOptions, source: str) -> Table:
    try:
        from cfr.data.arrow import read_arrow
    except ImportError:
        raise InputError(f"{source} is in {kind} format; to read it, pip install pyarrow") from None
    return read_arrow(content, kind, options, source)
