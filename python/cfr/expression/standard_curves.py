"""The shapes of one input that scientists try first. They are a prior: every constant is free."""

from functools import cache

from cfr import _core
from cfr.expression.nodes import with_squares
from cfr.expression.parsing import parse_model

# A parameter stands only once, since a search takes each constant for a parameter of its own.
STANDARD_CURVES = {
    "line": "slope*x + intercept",
    "quadratic": "a*x^2 + b*x + c",
    "power": "scale*x^exponent",
    "power with an offset": "scale*x^exponent + offset",
    "logarithm": "slope*log(x) + intercept",
    "exponential": "scale*exp(rate*x)",
    "exponential with an offset": "scale*exp(rate*x) + offset",
    "two exponentials": "scale1*exp(rate1*x) + scale2*exp(rate2*x)",
    "Michaelis-Menten": "top*x/(x + half)",
    "Hill": "top/(1 + (half/x)^steepness)",
    "four-parameter logistic": "span/(1 + (x/half)^steepness) + bottom",
    "exponential saturation": "top*(1 - exp(rate*x))",
    "logistic": "top/(1 + exp(rate*(x - middle)))",
    "logistic with an offset": "span/(1 + exp(rate*(x - middle))) + bottom",
    "Gompertz": "top*exp(-exp(rate*(x - middle)))",
    "Richards": "top/(1 + exp(rate*(x - middle)))^exponent",
    "Weibull": "top*(1 - exp(-(x/scale)^shape))",
    "Arrhenius": "scale*exp(energy/x)",
    "Antoine": "scale*exp(energy/(x + shift))",
    "Ricker": "slope*x*exp(rate*x)",
    "Wood": "scale*x^exponent*exp(rate*x)",
    "Bateman": "scale*(exp(rate1*x) - exp(rate2*x))",
    "Gaussian": "height*exp(-((x - centre)/width)^2)",
    "Gaussian with an offset": "height*exp(-((x - centre)/width)^2) + offset",
    "Lorentzian": "height/(1 + ((x - centre)/width)^2)",
    "Lorentzian with an offset": "height/(1 + ((x - centre)/width)^2) + offset",
    "log-normal": "height*exp(-(log(x/centre)/width)^2)",
    "wave": "amplitude*sin(frequency*x + phase) + offset",
    "damped wave": "amplitude*exp(rate*x)*sin(frequency*x + phase) + offset",
}


@cache
def standard_curves() -> list[_core.Expression]:
    """Each as a formula of variable 0."""
    return [with_squares(parse_model(text, ["x"]).expression) for text in STANDARD_CURVES.values()]
