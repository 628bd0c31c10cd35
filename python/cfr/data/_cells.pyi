from array import array
from collections.abc import Iterable

def parse_cell(cell: str, decimal: str | None = None) -> float: ...

class Grid:
    width: int
    values: array[float]
    lines: array[int]
    first_faults: dict[int, str]
    first_texts: dict[int, str]
    sightings: dict[int, str]
    def __init__(
        self, width: int, least_width: int, decimal: str | None, watched: frozenset[str]
    ) -> None: ...
    def take_plain(self, line: int, text: str, delimiter: str) -> bool: ...
    def fill(self, rows: Iterable[tuple[int, list[str]]]) -> tuple[int, list[str]] | None: ...
