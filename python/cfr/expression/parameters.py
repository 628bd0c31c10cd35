"""Which of a formula's constants are its parameters."""

from collections.abc import Mapping, Sequence

from cfr import _core
from cfr.errors import InputError
from cfr.expression.fraction import Fraction
from cfr.expression.nodes import Nodes, subtree_starts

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
        # A 1 at the start of a divisor sets the scale of its level, which no data could.
        starts = subtree_starts(nodes)
        divisors = (starts[place - 1] for place, (kind, _) in enumerate(nodes) if kind == "div")
        fixed.update(place for place in divisors if nodes[place][1] == 1)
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


def with_fixed(
    expression: _core.Expression, places: Places, fixed: Mapping[str, float]
) -> tuple[_core.Expression, Places]:
    """With these values in place of some parameters, and the parameters that are left."""
    values = {place: ("constant", fixed[name]) for name in fixed for place in places[name]}
    nodes = [values.get(place, node) for place, node in enumerate(expression.nodes)]
    free = {name: own for name, own in places.items() if name not in fixed}
    return _core.Expression(nodes, [*expression.fixed, *values]), free


def places_after_filling(
    outer: _core.Expression, filled: _core.Expression, inputs: int
) -> list[int]:
    """Where each outer node stands once the variables past the inputs have become subtrees."""
    starts, places, end = subtree_starts(filled.nodes), [], len(filled) - 1
    for kind, number in reversed(outer.nodes):
        places.append(end)
        end = (starts[end] if kind == "variable" and number >= inputs else end) - 1
    return places[::-1]


def check_count(parameters: int) -> None:
    """For a fit or its errors, whose memory grows with the square of that number."""
    if parameters > MAX_PARAMETERS:
        raise InputError(f"the formula has more parameters than the limit of {MAX_PARAMETERS:,}")


def checked_places(places: Mapping[str, Sequence[int]], nodes: Nodes) -> Places:
    taken: set[int] = set()
    for name, own in places.items():
        for place in own or [-1]:
            is_free = 0 <= place < len(nodes) and place not in taken
            if not (is_free and nodes[place][0] == "constant" and nodes[place] == nodes[own[0]]):
                raise InputError(f"the parameter {name!r} must stand at equal constants of its own")
            taken.add(place)
    return {name: tuple(own) for name, own in places.items()}
