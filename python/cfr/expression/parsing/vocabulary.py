"""The functions and constants that a formula may name."""

import math

from cfr import _core
from cfr.base.typos import closest

CONSTANTS = {"pi": math.pi, "e": math.e}
FUNCTIONS = {name: name for name, arity in _core.OPERATORS.items() if arity} | {
    "ln": "log",
    "subtract": "sub",
    "multiply": "mul",
    "divide": "div",
    "power": "pow",
    "negative": "neg",
    "absolute": "abs",
    "fabs": "abs",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "arctanh": "atanh",
    "minimum": "min",
    "maximum": "max",
}
REWRITES = {
    "tan": "sin(x)/cos(x)",
    "cot": "cos(x)/sin(x)",
    "sec": "1/cos(x)",
    "csc": "1/sin(x)",
    "sinh": "(exp(x) - exp(-x))/2",
    "cosh": "(exp(x) + exp(-x))/2",
    "sech": "2/(exp(x) + exp(-x))",
    "coth": "1/tanh(x)",
    "asinh": "log(x + sqrt(x^2 + 1))",
    "acosh": "log(x + sqrt(x^2 - 1))",
    "arcsinh": "asinh(x)",
    "arccosh": "acosh(x)",
    "log10": "log(x)/log(10)",
    "log2": "log(x)/log(2)",
    "log1p": "log(1 + x)",
    "exp2": "2^x",
    "expm1": "exp(x) - 1",
    "sigmoid": "1/(1 + exp(-x))",
    "cube": "x^3",
    "cbrt": "sign(x)*abs(x)^(1/3)",
    "sign": "div0(x, abs(x))",
    "hypot": "sqrt(x^2 + y^2)",
    "erfc": "1 - erf(x)",
    "heaviside": "step(x) + (y - 1)*step(x)*step(-x)",
}
CALLABLE = dict.fromkeys([*FUNCTIONS, *REWRITES])


def function_hint(word: str) -> str:
    close = closest(word.lower(), CALLABLE)
    return f" (is it {close}?)" if close else ""
