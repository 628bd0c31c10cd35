"""Starting values, bounds and fixed values of a formula's parameters."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from cfr.base.wording import listed, quoted
from cfr.errors import InputError
from cfr.expression.names import Spellings
from cfr.options import Option
from cfr.options.kinds import Custom, Real


def _read_by_name(read_one: Callable[[Any], Any], value: Any) -> dict[str, Any]:
    """A mapping, or text such as a=1,b=2."""
    if isinstance(value, str):
        pairs = [item.split("=") for item in value.split(",")]
        value = {name.strip(): text for name, text in pairs}
        if len(value) < len(pairs):
            raise ValueError
    if not hasattr(value, "items"):
        raise TypeError
    return {str(name): read_one(each) for name, each in value.items()}


def _read_range(value: Any) -> tuple[float, float]:
    ends = [end.strip() or None for end in value.split(":")] if isinstance(value, str) else value
    low, high = ends
    low, high = -math.inf if low is None else float(low), math.inf if high is None else float(high)
    if not low < high:
        raise ValueError
    return low, high


_VALUES = Custom(
    "finite numbers by name, as in a=1,b=2 or {'a': 1}", partial(_read_by_name, Real().read)
)
_RANGES = Custom(
    "a low and a higher end by name, as in a=0:10,b=0: or {'a': (0, None)}",
    partial(_read_by_name, _read_range),
)

START = Option("start", "--start", _VALUES, None, "starting values, as in a=1,b=2")
BOUNDS = Option("bounds", "--bounds", _RANGES, None, "ranges to stay in, as in a=0:10,b=0:")
FIXED = Option("fixed", "--fixed", _VALUES, None, "values that are not fitted, as in c=3")


def respelled(names: list[str], options: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with their parameters spelled as in the formula."""
    spellings, changed = Spellings(names, safe=False), dict(options)
    for option in (START, BOUNDS, FIXED):
        if (given := options[option.name]) and not given.keys() <= spellings.names.keys():
            changed[option.name] = {spellings.find(key) or key: given[key] for key in given}
            if len(changed[option.name]) < len(given):
                raise InputError(f"{option.label} names a parameter in two spellings; keep one")
    return changed


def starts_and_bounds(
    names: list[str], own: Mapping[str, float], options: Mapping[str, Any]
) -> tuple[list[float], list[float], list[float]]:
    """For those that aren't fixed. `own` are a model's values; NaN stands for no start."""
    start, bounds, fixed = (options[option.name] or {} for option in (START, BOUNDS, FIXED))
    for option, given in ((START, start), (BOUNDS, bounds), (FIXED, fixed)):
        for name in given:
            if name not in names:
                has = f"its parameters are {listed(names)}" if names else "it has none"
                raise InputError(
                    f"{option.label}: the formula has no parameter {quoted(name)}; {has}"
                )
            if name in fixed and option is not FIXED:
                raise InputError(f"{quoted(name)} is fixed, so leave it out of {option.label}")
    values, lows, highs = [], [], []
    for name in names:
        if name not in fixed:
            low, high = bounds.get(name, (-math.inf, math.inf))
            if name in start and not low <= start[name] <= high:
                raise InputError(f"the start of {quoted(name)} is outside its bounds; change one")
            value = min(max(own[name], low), high) if name in own else math.nan
            values.append(start.get(name, value))
            lows.append(low)
            highs.append(high)
    return values, lows, highs
