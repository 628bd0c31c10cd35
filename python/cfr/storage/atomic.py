"""Writing a file so that a reader sees the old content or the new, never a part."""

import os
from collections.abc import Iterable
from pathlib import Path

from cfr.errors import InputError


def write_text_atomically(path: str | os.PathLike[str], text: str | Iterable[str]) -> None:
    """Write UTF-8 text, whole or in pieces, with its line ends as they are."""
    pieces = [text] if isinstance(text, str) else text
    write_bytes_atomically(path, (piece.encode("utf-8", "backslashreplace") for piece in pieces))


def write_bytes_atomically(
    path: str | os.PathLike[str], parts: Iterable[bytes | memoryview]
) -> None:
    """A failure leaves an older file whole."""
    try:
        # Resolved, so that a link's target is replaced and the link stays.
        destination = Path(os.path.realpath(path))
        if destination.exists() and not destination.is_file():
            raise InputError(f"can't write {path}: it is a folder or a device; name a file")
        _replace(destination, parts)
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}; choose another place") from error


def _replace(destination: Path, parts: Iterable[bytes | memoryview]) -> None:
    # Not from tempfile, whose files only their owner may read.
    draft = destination.with_name(f".cfr-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(destination)
    finally:
        draft.unlink(missing_ok=True)
