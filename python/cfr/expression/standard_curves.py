"""The shapes of one input that scientists try first. They are a prior: every constant is free."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from cfr import _core
from cfr.base.typing import Floats
from cfr.base.typos import closest
from cfr.base.wording import listed, quoted
from cfr.errors import InputError
from cfr.expression.nodes import with_squares
from cfr.expression.parameters import check_count
from cfr.expression.parsing import Parsed, parse_model

_OFFSET = " + offset"
_WITH_OFFSET = " with an offset"
_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_LEAST_LETTERS = 5
_PARAMETER = re.compile(r"\b(?!x\b|offset\b)[a-z_]+\d*\b(?!\()")
_NAME = re.compile(
    rf"(?:([1-9]\d{{0,5}}|{'|'.join(_COUNTS)}) (?!parameter))?([a-z ]+?)({_WITH_OFFSET})?"
)


class Derived(NamedTuple):
    """A quantity that people quote: factor × parameter ^ power, where that is positive."""

    name: str
    parameter: str
    factor: float
    power: int


_RATE = (
    Derived("half_life", "rate", -math.log(2), -1),
    Derived("doubling_time", "rate", math.log(2), -1),
)
_PERIOD = (Derived("period", "frequency", 2 * math.pi, -1),)
_GAUSSIAN_WIDTH = (Derived("fwhm", "width", math.sqrt(8 * math.log(2)), 1),)
_LORENTZIAN_WIDTH = (Derived("fwhm", "width", 2, 1),)


class Curve(NamedTuple):
    """A parameter stands only once, since a search takes each constant for one of its own."""

    name: str
    formula: str
    derived: tuple[Derived, ...] = ()

    @property
    def parsed(self) -> Parsed:
        """As a formula of variable 0."""
        return _parsed(self.formula)

    @property
    def has_offset(self) -> bool:
        return self.formula.endswith(_OFFSET)

    @property
    def term(self) -> Curve:
        return self._replace(formula=self.formula.removesuffix(_OFFSET))

    def check_inputs(self, names: Sequence[str]) -> None:
        if len(names) != 1:
            raise InputError(
                f"{quoted(self.name)} is a curve of one input, and there are {listed(names)}; "
                "give only one (--inputs)"
            )

    def with_offset(self) -> Curve:
        shifted = Curve(self.name + _WITH_OFFSET, self.formula + _OFFSET, self.derived)
        return self if self.has_offset else shifted

    def times(self, count: int) -> Curve:
        """The sum of so many, with numbered parameters and any offset once."""
        if count == 1:
            return self
        check_count(count * len(_PARAMETER.findall(self.formula)))
        terms = (_PARAMETER.sub(rf"\g<0>{k}", self.term.formula) for k in range(1, count + 1))
        formula = " + ".join(terms) + _OFFSET * self.has_offset
        return Curve(f"{count} {self.name}s", formula, self.derived)


_POWER = Curve("power", "scale*x^exponent")
_EXPONENTIAL = Curve("exponential", "scale*exp(rate*x)", _RATE)
_LOGISTIC = Curve("logistic", "top/(1 + exp(rate*(middle - x)))")
_GAUSSIAN = Curve("Gaussian", "height*exp(-((x - centre)/width)^2/2)", _GAUSSIAN_WIDTH)
_LORENTZIAN = Curve("Lorentzian", "height/(1 + ((x - centre)/width)^2)", _LORENTZIAN_WIDTH)
_PLATEAU = Curve("plateau", "slope*min(x, corner)")
_WAVE = Curve("wave", "amplitude*sin(frequency*x + phase) + offset", _PERIOD)
_DAMPED_WAVE = Curve(
    "damped wave", "amplitude*exp(rate*x)*sin(frequency*x + phase) + offset", _PERIOD + _RATE
)

SUMMED_CURVES = (_EXPONENTIAL, _GAUSSIAN, _LORENTZIAN, _WAVE, _DAMPED_WAVE)
"""Those that come several at a time, or on a trend."""

STANDARD_CURVES = (
    Curve("line", "slope*x + intercept"),
    Curve("quadratic", "a*x^2 + b*x + c"),
    _POWER,
    _POWER.with_offset(),
    Curve("logarithm", "slope*log(x) + intercept"),
    _EXPONENTIAL,
    _EXPONENTIAL.with_offset(),
    _EXPONENTIAL.times(2),
    Curve("Michaelis-Menten", "top*x/(x + half_saturation)"),
    Curve("Hill", "top/(1 + (half_saturation/x)^steepness)"),
    Curve("four-parameter logistic", "span/(1 + (x/middle)^steepness) + offset"),
    Curve("exponential saturation", "top*(1 - exp(rate*x))", _RATE),
    _LOGISTIC,
    _LOGISTIC.with_offset(),
    Curve("Gompertz", "top*exp(-exp(rate*(middle - x)))"),
    Curve("Richards", "top/(1 + exp(rate*(middle - x)))^exponent"),
    Curve("Weibull", "top*(1 - exp(-(x/scale)^shape))"),
    Curve("Arrhenius", "scale*exp(slope/x)"),
    Curve("Antoine", "scale*exp(slope/(x + shift))"),
    Curve("Ricker", "slope*x*exp(rate*x)"),
    Curve("Wood", "scale*x^exponent*exp(rate*x)"),
    Curve("Bateman", "scale*(exp(rate1*x) - exp(rate2*x))", _RATE),
    _GAUSSIAN,
    _GAUSSIAN.with_offset(),
    _LORENTZIAN,
    _LORENTZIAN.with_offset(),
    Curve("log-normal", "height*exp(-(log(x/centre)/width)^2/2)"),
    _WAVE,
    _DAMPED_WAVE,
    Curve("hinge", "slope*max(x - corner, 0) + offset"),
    _PLATEAU,
    _PLATEAU.with_offset(),
    Curve("step", "height*step(x - place) + offset"),
)


@cache
def standard_curves() -> list[_core.Expression]:
    """As the searches take them."""
    return [with_squares(curve.parsed.expression) for curve in STANDARD_CURVES]


def term_order(parameters: Sequence[float] | Floats) -> float:
    """Like terms go by their second parameter: a peak's centre, a wave's frequency or a rate."""
    return float(parameters[1])


def curve_named(text: str) -> Curve | None:
    """For a name such as "logistic" or "2 gaussians with an offset". None if it is no name."""
    match = _NAME.fullmatch(_plain(text))
    if match is None:
        return None
    count, name, offset = match.groups()
    if name == "harmonics" and count:
        return _harmonics(_COUNTS.get(count) or int(count))
    known = {_plain(curve.name): curve for curve in STANDARD_CURVES}
    curve = known.get(name) or known.get(name.removesuffix("s"))
    if curve is None:
        # Otherwise a slip would be fitted as a constant of that name.
        if len(name) >= _LEAST_LETTERS and (close := closest(name, known)):
            raise InputError(
                f"no curve is named {quoted(name)}; is it {quoted(known[close].name)}?"
            )
        return None
    curve = curve.times(_COUNTS.get(count) or int(count or 1))
    return curve.with_offset() if offset else curve


def _harmonics(count: int) -> Curve:
    """Only for a fit by name, since its frequency stands several times."""
    check_count(2 * count + 2)
    terms = (f"amplitude{k}*sin({k}*frequency*x + phase{k})" for k in range(1, count + 1))
    return Curve(f"{count} harmonics", " + ".join(terms).replace("(1*", "(") + _OFFSET, _PERIOD)


def _plain(name: str) -> str:
    """A hyphen between spaces is a minus sign, and stays."""
    return re.sub(r"\b[-–]\b|[_\s]+", " ", name.strip().casefold())


@cache
def _parsed(formula: str) -> Parsed:
    return parse_model(formula, ["x"])
