"""Opening a file, a gzipped file or standard input, as text or as a workbook's rows."""

import gzip
import io
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from cfr.data.rows import Row
from cfr.data.wording import listed, quoted
from cfr.errors import InputError

_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_BYTES = 1 << 16


@contextmanager
def open_bytes(path: str, source: str) -> Iterator[IO[bytes]]:
    """A seekable stream of the uncompressed bytes. Faults met while reading are reported too."""
    try:
        with ExitStack() as stack:
            stream: Any = (
                sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
            )
            if path == "-" or not stream.seekable():
                pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, stream)
            if _start(stream, 2) == _GZIP:
                stream = stack.enter_context(gzip.GzipFile(fileobj=stream, mode="rb"))
            yield stream
    except FileNotFoundError:
        raise InputError(f"{source}: no such file; check the name and the folder") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{source} is a damaged gzip file ({error}); copy it again") from None
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}; give a readable data file") from None
    except UnicodeError:
        raise InputError(f"{source} is not in that encoding; give another --encoding") from None
    except MemoryError:
        raise InputError(f"{source} does not fit in memory; give a sample of its rows") from None


def is_workbook(stream: IO[bytes]) -> bool:
    return _start(stream, 4) in _WORKBOOKS


def open_text(stream: IO[bytes], encoding: str | None, source: str) -> IO[str]:
    # The encoding is judged by the top of the file, where the names are. A stray byte further down
    # spoils only its own cell, which is reported if its column is used.
    errors = "strict" if encoding else "replace"
    try:
        return io.TextIOWrapper(stream, encoding or _detect_encoding(stream, source), errors)
    except LookupError:
        raise InputError(
            f"unknown --encoding {quoted(encoding or '')}; give one such as utf-8 or cp1251"
        ) from None


def _detect_encoding(stream: IO[bytes], source: str) -> str:
    from charset_normalizer import from_bytes

    sample = _start(stream, _SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:
        sample = re.sub(rb"(?s)(.[\x80-\xff]){1,1000}\Z", b"", sample)  # end on a whole character
    # The library ranks prose, and takes a table's symbols for garbage. So it is asked only what
    # decodes, and the strictest encoding wins.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise InputError(
            f"{source} is not UTF-8, UTF-16 or Windows-1252 text; "
            "save it as CSV or .xlsx, or give its --encoding"
        )
    return match.encoding


def sheet_rows(
    stream: IO[bytes], sheet: str | int | None, decimal: str, source: str
) -> Iterator[Row]:
    """The rows of the sheet with this name or number, by default the first visible one."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(stream)
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        name = str(1 if sheet is None else sheet)
        if sheet is None or name not in book.sheet_names:
            if not (name.isdecimal() and 1 <= int(name) <= len(names)):
                raise InputError(
                    f"{source} has no sheet {quoted(name)}; give --sheet one of {listed(names)}"
                )
            name = names[int(name) - 1]
        rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
    except CalamineError as error:
        raise InputError(
            f"{source} can't be read as a workbook ({quoted(str(error))}); save it as .xlsx or CSV"
        ) from None
    # A float's text reads back exactly, so sheets can share all that follows with text files.
    return enumerate(([_as_text(cell, decimal) for cell in row] for row in rows), start=1)


def _as_text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0").replace(".", decimal)
    return str(cell)


def _start(stream: IO[bytes], size: int) -> bytes:
    stream.seek(0)
    start = stream.read(size)
    stream.seek(0)
    return start
