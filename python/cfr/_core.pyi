from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

type _Floats = NDArray[np.float64]

INSTRUCTION_SET: str
HAS_OPENMP: bool
OPERATORS: dict[str, int]
FACTORS: dict[str, str]
OBJECTIVES: dict[str, dict[str, bool]]

USABLE_INSTRUCTION_SETS: list[str]
STATE_VERSION: str
SEARCHABLE_OPERATORS: list[str]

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
    def derivative(self, column: int, most_nodes: int, /) -> Expression: ...
    def shortcut(self, columns: int, /) -> Callable[[object], _Floats | None]: ...

type _Places = Sequence[Sequence[int]]

def fit_formula(
    expression: Expression,
    places: _Places,
    start: Sequence[float],
    low: Sequence[float],
    high: Sequence[float],
    data: Data,
    objective: str,
    seed: int,
    seconds: float,
    /,
) -> tuple[list[Found], NoiseModel | None, str, int, int, bool]: ...
def regular_inverse(triangle: _Floats, least: float, /) -> tuple[_Floats, list[float], float]: ...
def ranges_of(X: _Floats, /) -> _Floats: ...
def jacobian(expression: Expression, places: _Places, X: _Floats, /) -> _Floats: ...
def break_error(
    expression: Expression, places: Sequence[int], X: _Floats, y: _Floats, scale: _Floats, /
) -> float: ...
def qr_update(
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

class Noise:
    family: str
    floor: float
    is_pure: bool
    skew: float
    row_worth: float
    def __init__(self, family: str, floor: float, skew: float, /) -> None: ...
    def transformed(self, values: _Floats, /) -> _Floats: ...
    def restored(self, values: _Floats, /) -> _Floats: ...
    def size_at(self, values: _Floats, /) -> _Floats: ...
    def unskewed(self, values: _Floats, sign: float, direction: float, /) -> _Floats: ...

class NoiseModel:
    noise: Noise
    outliers: list[int]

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
        scaling: Scaling | None = None,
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
    reason: str
    last: Progress
    history: list[Progress]

class Certificate:
    status: str
    witness: _Floats

class Fraction:
    coefficients: _Floats
    active: NDArray[np.bool_]
    base: float
    rounding: int
    def __init__(
        self, coefficients: _Floats, active: NDArray[np.bool_], base: float, rounding: int, /
    ) -> None: ...
    def expression(self) -> Expression: ...
    def certified_range(
        self, box: Box, low: float, high: float, /
    ) -> tuple[float, float] | None: ...

def to_fraction(expression: Expression, inputs: int, /) -> Fraction | None: ...
def front_of(entries: Sequence[tuple[int, float, float, bool]], /) -> list[tuple[int, bool]]: ...
def stacked_merit(
    name: str, prediction: _Floats, data: Data, stages: int, /
) -> tuple[float, float]: ...
def objective_value(
    name: str, prediction: _Floats, y: _Floats, weights: _Floats, dy: _Floats, parameters: float, /
) -> float: ...
def simplify(expression: Expression, /) -> tuple[Expression, int]: ...
def enclose(expression: Expression, box: Box, /) -> tuple[float, float]: ...
def find_poles(expression: Expression, fraction: Fraction | None, box: Box, /) -> Certificate: ...
def allows(options: _Options, expression: Expression, /) -> bool: ...
def count_sentences(data: Data, options: _Options, /) -> float: ...
def description_length(
    expression: Expression, data: Data, objective: str, /
) -> tuple[float, float, float]: ...

type _Options = dict[str, Any]
type Found = tuple[Expression, Certificate, float, float, bool, Fraction | None]
type Outcome = tuple[Run, list[Found], list[Found], NoiseModel | None]
type _Search[More] = Callable[[Data, _Options, Supervision], tuple[Outcome, More]]
type _Records = list[tuple[float, float, float, int, int, int]]
type _Team = tuple[Run, list[tuple[Expression, Certificate]]]

search_fraction: _Search[None]
search_fraction_classically: _Search[None]
search_gp: _Search[_Records]
search_gp_classically: _Search[_Records]
search_beam: _Search[tuple[Visits, float, int, bool]]
search_exhaustively: _Search[tuple[Visits, float, int, bool]]
search_by_regrowing: _Search[int]
search_by_uct: _Search[int]
search_portfolio: _Search[None]
search_template: _Search[None]
search_mixed_team: Callable[[_Floats, _Floats, Data, int, _Options, Supervision], _Team]
search_judged_team: Callable[
    [Callable[[_Floats], _Floats], Data, int, _Options, Supervision], _Team
]
