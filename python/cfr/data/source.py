"""Opening a file, a gzipped file or standard input, as bytes or as text."""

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

from cfr.base.wording import quoted
from cfr.data.limits import FREE_BYTES, MAX_EXPANSION, check_expansion
from cfr.errors import InputError

_GZIP = b"\x1f\x8b"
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
            if starts_with(stream, _GZIP):
                stream = stack.enter_context(_Unzipped(stream, source))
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


class _Unzipped(gzip.GzipFile):
    """Refuses to unpack past the limit."""

    def __init__(self, packed: IO[bytes], source: str) -> None:
        super().__init__(fileobj=packed, mode="rb")
        self.packed, self.source = packed, source
        # Unpacking is far quicker than parsing, so a trial of the start refuses most files early.
        while packed.tell() < 2 * FREE_BYTES // MAX_EXPANSION and self.read1(_SAMPLE_BYTES):
            pass

    def read1(self, size: int = -1) -> bytes:
        check_expansion(self.packed.tell(), self.tell(), self.source)
        return super().read1(size)


def whole_bytes(stream: IO[bytes]) -> bytes:
    """For the libraries that need all of a file at once."""
    stream.seek(0)
    buffered: Any = stream
    return b"".join(iter(lambda: buffered.read1(_SAMPLE_BYTES), b""))


def starts_with(stream: IO[bytes], *signatures: bytes) -> bool:
    return _start(stream, max(map(len, signatures))).startswith(signatures)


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
        cause = " (it has NUL bytes)" if b"\0" in sample else ""
        raise InputError(
            f"{source} is not UTF-8, UTF-16 or Windows-1252 text{cause}; "
            "save it as CSV, .xlsx or Parquet, or give its --encoding"
        )
    return match.encoding


def _start(stream: IO[bytes], size: int) -> bytes:
    stream.seek(0)
    start = stream.read(size)
    stream.seek(0)
    return start
