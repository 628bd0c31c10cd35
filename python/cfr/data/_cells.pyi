from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import Any

OTHER_MARK: dict[str, str]

def parse_cell(cell: str, decimal: str = ".") -> float: ...
def split_at_line_ends(text: str) -> list[str]: ...
def filled_width(cells: Sequence[str | float]) -> int: ...

class GridBuilder:
    values: array[float]
    lines: array[int]
    labels: list[dict[str, int]]
    codes: list[array[int]]
    decimal: str
    is_settled: bool
    doubts: dict[int, tuple[int, str]]
    has_whole: bytearray
    width: int
    def __init__(self, width: int, least_width: int, decimal: str, is_settled: bool) -> None: ...
    def take_lines(
        self, lines: Iterable[tuple[int, str]], delimiter: str, enter_blanks: Callable[..., None]
    ) -> tuple[int, str] | None: ...
    def fill(self, rows: Iterable[tuple[int, list[Any]]]) -> tuple[int, list[Any]] | None: ...
