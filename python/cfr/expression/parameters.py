"""Which of a formula's constants are its parameters."""

from collections.abc import Iterator, Mapping, Sequence

from cfr import _core
from cfr.errors import InputError
from cfr.expression.fraction import Fraction

Places = dict[str, tuple[int, ...]]
"""By name, the positions among an expression's nodes at which a parameter stands."""

MAX_PARAMETERS = 1_000

# Two fitted constants never agree to so many digits by chance.
_TELLING_DIGITS = 9


def fitted_constants(expression: _core.Expression, fraction: Fraction | None = None) -> Places:
    """c0, c1, ... from the left: all constants but those that are part of the structure.

    One that stands twice, as in a substituted model, is one parameter.
    """
    nodes, fixed = expression.nodes, set(expression.fixed)
    base = fraction.base if fraction else None
    if fraction:
        fixed.update(place for place in _divisor_starts(nodes) if nodes[place][1] == 1)
    groups: dict[object, list[int]] = {}
    for place, (kind, value) in enumerate(nodes):
        if kind != "constant" or place in fixed or value == base:
            continue
        following = [kind for kind, _ in nodes[place + 1 : place + 3]]
        if value.is_integer() and (following[:1] == ["pow"] or following == ["neg", "pow"]):
            continue
        is_telling = float(f"{value:.{_TELLING_DIGITS}g}") != value
        groups.setdefault(repr(value) if is_telling else place, []).append(place)
    return {f"c{number}": tuple(places) for number, places in enumerate(groups.values())}


def _divisor_starts(nodes: Sequence[tuple[str, float]]) -> Iterator[int]:
    """A 1 there sets the scale of a fraction's level, which no data could."""
    starts: list[int] = []
    for place, (kind, _) in enumerate(nodes):
        if _core.OPERATORS[kind] == 0:
            starts.append(place)
        elif _core.OPERATORS[kind] == 2:
            second = starts.pop()
            if kind == "div":
                yield second


def check_count(parameters: int) -> None:
    """For a fit or its errors, whose memory grows with the square of that number."""
    if parameters > MAX_PARAMETERS:
        raise InputError(f"the formula has more parameters than the limit of {MAX_PARAMETERS:,}")


def checked_places(
    places: Mapping[str, Sequence[int]], nodes: Sequence[tuple[str, float]]
) -> Places:
    taken: set[int] = set()
    for name, own in places.items():
        for place in own or [-1]:
            is_free = 0 <= place < len(nodes) and place not in taken
            if not (is_free and nodes[place][0] == "constant" and nodes[place] == nodes[own[0]]):
                raise InputError(f"the parameter {name!r} must stand at equal constants of its own")
            taken.add(place)
    return {name: tuple(own) for name, own in places.items()}
