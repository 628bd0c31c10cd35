from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

INSTRUCTION_SET: str
HAS_OPENMP: bool
OPERATORS: dict[str, int]

def default_threads() -> int: ...

class Expression:
    def __init__(self, nodes: Sequence[tuple[str, float]]) -> None: ...
    @property
    def nodes(self) -> list[tuple[str, float]]: ...
    def __len__(self) -> int: ...
    def evaluate(self, inputs: NDArray[np.float64]) -> NDArray[np.float64]: ...
