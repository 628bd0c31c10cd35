from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.float64]

INSTRUCTION_SET: str
HAS_OPENMP: bool
OPERATORS: dict[str, int]
FACTORS: dict[str, str]
OBJECTIVES: dict[str, dict[str, bool]]

USABLE_INSTRUCTION_SETS: list[str]
STATE_VERSION: str
TREE_SAMPLE_ROWS: int
FRACTION_SAMPLE_ROWS: int

def tree_node_price(rows: int) -> float: ...
def set_default_threads(count: int) -> None: ...
def default_threads() -> int: ...

class BadState(Exception): ...

class Expression:
    def __init__(self, nodes: Sequence[tuple[str, float]], fixed: Sequence[int] = ()) -> None: ...
    @property
    def fixed(self) -> list[int]: ...
    @property
    def nodes(self) -> list[tuple[str, float]]: ...
    def __len__(self) -> int: ...
    def evaluate(self, inputs: _Floats) -> _Floats: ...
    def shortcut(self, columns: int, /) -> Callable[[object], _Floats | None]: ...

_Places: TypeAlias = Sequence[Sequence[int]]

def fit_formula(
    expression: Expression,
    places: _Places,
    start: Sequence[float],
    low: Sequence[float],
    high: Sequence[float],
    X: _Floats,
    y: _Floats,
    weights: _Floats,
    dy: _Floats,
    loss: Callable[[_Floats], _Floats] | None,
    objective: str,
    seed: int,
    seconds: float,
    /,
) -> tuple[Expression, float, str, int, int, bool]: ...
def regular_inverse(triangle: _Floats, least: float, /) -> tuple[_Floats, list[float], float]: ...
def ranges_of(X: _Floats, /) -> _Floats: ...
def jacobian(expression: Expression, places: _Places, X: _Floats, /) -> _Floats: ...
def absorb_rows(
    triangle: _Floats,
    expression: Expression,
    places: _Places,
    X: _Floats,
    y: _Floats,
    scale: _Floats,
    /,
) -> _Floats: ...

class Box:
    def __init__(self, low: _Floats, high: _Floats, /) -> None: ...

class Scaling:
    def __init__(
        self, centre: _Floats, scale: _Floats, target_centre: float, target_scale: float, /
    ) -> None: ...

class Data:
    def __init__(
        self,
        X: _Floats,
        y: _Floats,
        weights: _Floats,
        dy: _Floats,
        box: Box,
        scaling: Scaling,
        loss: Callable[[_Floats], _Floats] | None = None,
    ) -> None: ...

class Limits:
    def __init__(self, steps: float, work: float, seconds: float, patience: float) -> None: ...

class Progress:
    step: int
    seconds: float
    done: float
    evaluations: int
    loss: float
    score: float
    size: int
    fitted_rows: int
    expression: Expression | None

class Visits:
    def __len__(self) -> int: ...
    def at(self, index: int, /) -> tuple[Expression, int, float, float]: ...

class Snapshots:
    def __init__(self, state: bytes, /) -> None: ...
    def latest(self) -> memoryview: ...

class Supervision:
    def __init__(
        self, limits: Limits, observer: Callable[[Progress], bool], snapshots: Snapshots | None, /
    ) -> None: ...

class Run:
    reason: int
    last: Progress
    history: list[Progress]

class Certificate:
    poles: int
    witness: _Floats

class Fraction:
    coefficients: _Floats
    active: NDArray[np.bool_]
    def __init__(
        self, coefficients: _Floats, active: NDArray[np.bool_], base: float, rounding: int, /
    ) -> None: ...
    def expression(self) -> Expression: ...
    def jacobian(self, data: Data, /) -> _Floats: ...
    def certify(self, box: Box, /) -> Certificate: ...
    def certified_range(
        self, box: Box, low: float, high: float, /
    ) -> tuple[float, float] | None: ...

def to_fraction(expression: Expression, inputs: int, /) -> Fraction | None: ...
def front_of(entries: Sequence[tuple[int, float, float, bool]], /) -> list[tuple[int, bool]]: ...
def loss_of(name: str, prediction: _Floats, data: Data, /) -> float: ...
def objective_value(
    name: str, prediction: _Floats, y: _Floats, weights: _Floats, dy: _Floats, parameters: float, /
) -> float: ...
def search_fraction(
    data: Data, options: dict[str, Any], supervision: Supervision, /
) -> tuple[Run, list[tuple[Expression, Certificate, float, float, bool, Fraction]]]: ...

class Workbench:
    def __init__(self, data: Data, /) -> None: ...
    def evaluate(self, expression: Expression, single: bool, /) -> NDArray[np.floating[Any]]: ...
    def jacobian(self, expression: Expression, /) -> _Floats: ...
    def fit(self, expression: Expression, iterations: int, single: bool, /) -> Expression: ...

def simplify(expression: Expression, /) -> tuple[Expression, int]: ...
def enclose(expression: Expression, box: Box, /) -> tuple[float, float]: ...
def certify(expression: Expression, box: Box, most_boxes: int, /) -> Certificate: ...

_TreeFront: TypeAlias = list[tuple[Expression, Certificate, float, float, bool]]

def search_gp(
    data: Data, options: dict[str, Any], supervision: Supervision, /
) -> tuple[Run, _TreeFront, list[tuple[float, float, float, int, int, int]]]: ...
def search_mixed_team(
    target: _Floats,
    mixing: _Floats,
    data: Data,
    size: int,
    options: dict[str, Any],
    supervision: Supervision,
    /,
) -> tuple[Run, list[tuple[Expression, Certificate]]]: ...
def search_judged_team(
    error: Callable[[_Floats], _Floats],
    data: Data,
    size: int,
    options: dict[str, Any],
    supervision: Supervision,
    /,
) -> tuple[Run, list[tuple[Expression, Certificate]]]: ...

_Sentences: TypeAlias = tuple[Run, _TreeFront, Visits, float, int, bool]

def search_beam(data: Data, options: dict[str, Any], supervision: Supervision, /) -> _Sentences: ...
def search_exhaustively(
    data: Data, options: dict[str, Any], supervision: Supervision, /
) -> _Sentences: ...
def count_sentences(data: Data, options: dict[str, Any], /) -> float: ...
def description_length(
    expression: Expression, data: Data, objective: str, sigma: float | None, /
) -> tuple[float, float, float]: ...
def search_by_uct(
    data: Data, options: dict[str, Any], supervision: Supervision, /
) -> tuple[Run, _TreeFront, int]: ...
def search_by_regrowing(
    data: Data, options: dict[str, Any], supervision: Supervision, /
) -> tuple[Run, _TreeFront, int]: ...
def allows(options: dict[str, Any], expression: Expression, /) -> bool: ...

class Template:
    def __init__(self, outer: Expression, arguments: Sequence[Sequence[Expression]], /) -> None: ...

def search_template(
    form: Template, data: Data, by_method: dict[str, Any], supervision: Supervision, /
) -> tuple[Run, _TreeFront]: ...
def search_portfolio(
    data: Data, by_method: dict[str, Any], supervision: Supervision, /
) -> tuple[Run, _TreeFront]: ...
