"""The checkpoint file: a line with its format and checksum, a line of JSON, and the states."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from os import PathLike
from typing import Any

from cfr.errors import InputError
from cfr.storage.atomic import write_bytes_atomically

MAGIC = b"cfr-checkpoint "
VERSION = 1

_FIRST_LINE = re.compile(re.escape(MAGIC) + rb"(\d+) (\w+)\n")
_REMEDY = "it is left as it is; name another file, or delete it to start again"


@dataclass
class Saved:
    identity: dict[str, str]
    """What a run must share with this one to go on from it."""
    breadth: int
    states: list[bytes | memoryview] = field(default_factory=list)
    """The core's, of each search that the run has begun. All but the last have ended."""
    jobs: dict[str, Any] = field(default_factory=dict)
    """The answers of the runs and folds that have ended."""
    seconds: float = 0.0
    finished: bool = False
    model: dict[str, Any] | None = None
    """The best so far, as in a model file. Unlike the states, any release can read it."""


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
            f"to version {VERSION}: upgrade cfr-regression"
        )
    body = memoryview(content)[first.end() :]
    if int(first[1]) < 1 or hashlib.sha256(body).hexdigest().encode() != first[2]:
        raise refusal(path, "is damaged")
    header_end = content.index(b"\n", first.end()) + 1
    header = json.loads(content[first.end() : header_end])
    ends = accumulate(header["states"], initial=header_end)
    return Saved(**header | {"states": [content[a:b] for a, b in pairwise(ends)]})


def refusal(path: str | PathLike[str], fault: str) -> InputError:
    return InputError(f"the checkpoint {path} {fault}: {_REMEDY}")
