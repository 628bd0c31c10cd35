"""The checkpoint file: a line with its format and checksum, a line of JSON, and the states."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from os import PathLike
from typing import Any

from cfr.errors import InputError
from cfr.storage import fields
from cfr.storage.atomic import write_bytes_atomically

MAGIC = b"cfr-checkpoint "
VERSION = 2

_FIRST_LINE = re.compile(re.escape(MAGIC) + rb"(\d{1,9}) (\w+)\n")
_REMEDY = "it is left as it is; name another file, or delete it to start again"
_WIDEST = 1_000


@dataclass
class Saved:
    identity: dict[str, str]
    """Digests of the method, the data, and the options that were not at their defaults."""
    breadth: int
    version: str = ""
    """Of the code that wrote the states and the jobs. No other can use them. Format 1 has none."""
    defaults: dict[str, str] = field(default_factory=dict)
    """Digests of the options' defaults at the time. Format 1 has none."""
    states: list[bytes | memoryview] = field(default_factory=list)
    """The core's, of each search that the run has begun. All but the last have ended."""
    jobs: dict[str, Any] = field(default_factory=dict)
    """The answers of the runs and folds that have ended."""
    seconds: float = 0.0
    finished: bool = False
    model: dict[str, Any] | None = None
    """The best so far, as in a model file. Unlike the states, any release can read it."""
    origin: dict[str, Any] | None = None
    """The model of an earlier checkpoint, if this run began from one."""


def write(path: str | PathLike[str], saved: Saved) -> None:
    header = vars(saved) | {"states": list(map(len, saved.states))}
    body = [json.dumps(header).encode() + b"\n", *saved.states]
    checksum = hashlib.sha256()
    for part in body:
        checksum.update(part)
    first_line = b"%s%d %s\n" % (MAGIC, VERSION, checksum.hexdigest().encode())
    write_bytes_atomically(path, [first_line, *body])


def parse(path: str | PathLike[str], content: bytes) -> Saved:
    first = _FIRST_LINE.match(content)
    if first is None:
        raise refusal(path, "is damaged, or is no checkpoint")
    if int(first[1]) > VERSION:
        raise InputError(
            f"the checkpoint {path} has format version {int(first[1])}, and this release reads up "
            f"to version {VERSION}: upgrade cfr from the checkout or wheel that you installed"
        )
    body = memoryview(content)[first.end() :]
    if int(first[1]) < 1 or hashlib.sha256(body).hexdigest().encode() != first[2]:
        raise refusal(path, "is damaged")
    try:
        return _saved(content, first.end())
    except (ValueError, OverflowError, RecursionError) as error:
        raise refusal(path, f"is damaged ({error})") from None


def _saved(content: bytes, header_start: int) -> Saved:
    header_end = content.index(b"\n", header_start) + 1
    header = json.loads(content[header_start:header_end])
    ends = accumulate(fields.field(header, "states", int, nesting=1), initial=header_end)
    saved = Saved(
        identity=fields.field(header, "identity", dict),
        breadth=fields.field(header, "breadth", int),
        version=fields.field(header, "version", str, optional=True) or "",
        defaults=fields.field(header, "defaults", dict, optional=True) or {},
        states=[content[start:end] for start, end in pairwise(ends)],
        jobs=fields.field(header, "jobs", dict),
        seconds=float(fields.field(header, "seconds", *fields.NUMBER)),
        finished=fields.field(header, "finished", bool),
        model=fields.field(header, "model", dict, optional=True),
        origin=fields.field(header, "origin", dict, optional=True),
    )
    if not (1 <= saved.breadth <= _WIDEST and 0 <= saved.seconds < 1e9):
        raise ValueError("its breadth or its time is out of range")
    return saved


def refusal(path: str | PathLike[str], fault: str) -> InputError:
    return InputError(f"the checkpoint {path} {fault}: {_REMEDY}")
