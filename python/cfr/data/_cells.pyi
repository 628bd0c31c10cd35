from array import array
from collections.abc import Iterable

def parse_cell(cell: str, decimal: str | None = None) -> float: ...

class Grid:
    values: array[float]
    lines: array[int]
    first_faults: dict[int, str]
    first_texts: dict[int, str]
    def __init__(self, width: int, least_width: int, decimal: str | None) -> None: ...
    def fill(self, rows: Iterable[tuple[int, list[str]]]) -> tuple[int, list[str]] | None: ...
