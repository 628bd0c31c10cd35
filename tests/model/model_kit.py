"""Models to test, and evaluators of their exports that share no code with the package."""

import ctypes
import re
import subprocess

import formulas
import numpy as np
import sympy
from hypothesis import settings
from hypothesis import strategies as st
from openpyxl.utils import column_index_from_string
from scipy.special import erf

from cfr import _core
from cfr.export import c_function
from cfr.model import Fraction, Model, Poles

NAMES = ("x", "z")
UNARY = [name for name, arity in _core.OPERATORS.items() if arity == 1]
BINARY = [name for name, arity in _core.OPERATORS.items() if arity == 2]


def quick(examples):
    return settings(max_examples=examples, derandomize=True, database=None, deadline=None)


def postfix(tree, names):
    """The nodes of a tree: a number, an input's name, or (operator, *operands)."""
    if isinstance(tree, str):
        return [("variable", names.index(tree))]
    if isinstance(tree, tuple):
        return [node for operand in tree[1:] for node in postfix(operand, names)] + [(tree[0], 0)]
    return [("constant", tree)]


def model_of(tree, names=NAMES, **fields):
    return Model(_core.Expression(postfix(tree, names)), names, **fields)


def trees(unary=UNARY, binary=BINARY):
    constants = st.sampled_from([0.0, 1.0, -1.0, 2.0, -3.0, 0.5, -0.1, 1 / 3, 2.5e-7, -np.pi])
    return st.recursive(
        st.sampled_from(NAMES) | constants,
        lambda operands: (
            st.tuples(st.sampled_from(binary), operands, operands)
            | st.tuples(st.sampled_from(unary), operands)
        ),
        max_leaves=10,
    )


def fraction_model(depth=1, base=None, rounding=0, names=NAMES):
    """A fraction with every field filled in."""
    shape = ((2 * depth + 1) * (1 if base is None else 2), len(names) + 1)
    coefficients = np.random.default_rng(depth).normal(size=shape)
    active = np.ones(shape, dtype=bool)
    active[0, 0] = False
    fraction = Fraction(coefficients, active, base, rounding)
    ranges = [[-0.1, column + 1 / 3] for column in range(len(names))]
    poles = Poles("inside", [0.1] * len(names))
    return Model(fraction.expression(), names, "load (kW)", ranges, fraction, poles)


def by_numpy(model, X, format="python", precision=None):
    scope = vars(np) | {"erf": erf} | dict(zip(model.symbols, X.T, strict=True))
    with np.errstate(all="ignore"):
        return np.broadcast_to(eval(model.formula(format, precision), scope), len(X))


def by_sympy(model, X):
    symbols = [sympy.Symbol(symbol, real=True) for symbol in model.symbols]
    function = sympy.lambdify(symbols, model.to_sympy(), [{"erf": erf}, "numpy"], docstring_limit=0)
    with np.errstate(all="ignore"):
        return np.broadcast_to(function(*X.T), len(X))


def without_let(formula):
    """With LET's names replaced by their values, which this engine can't do if one uses another."""
    if not formula.startswith("=LET("):
        return formula
    arguments = [""]
    for char in formula.removeprefix("=LET(").removesuffix(")"):
        if char == "," and arguments[-1].count("(") == arguments[-1].count(")"):
            arguments.append("")
        else:
            arguments[-1] += char
    body = arguments.pop()
    while arguments:
        value, name = arguments.pop(), arguments.pop().strip()
        body = re.sub(rf"\b{name}\b", f"({value.strip()})", body)
    return f"={body.strip()}"


def by_spreadsheet(model, X):
    function = formulas.Parser().ast(without_let(model.formula("excel")))[1].compile()
    columns = [column_index_from_string(cell.removesuffix("2")) - 2 for cell in function.inputs]
    with np.errstate(all="ignore"):
        cells = [np.ravel(function(*row[columns].tolist()))[0] for row in X]
    # For #NUM! this engine gives a string, or a complex power.
    return np.array([np.nan if isinstance(c, str | complex) else c for c in cells], dtype=float)


def by_c(models, X, folder):
    """Each model's values, from one library of them all."""
    source, library = folder / "models.c", folder / "models.so"
    functions = [c_function(model, f"model{index}") for index, model in enumerate(models)]
    source.write_text("".join(functions), encoding="utf-8")
    flags = ["-Wall", "-Wextra", "-Werror", "-ffp-contract=off", "-shared", "-fPIC"]
    subprocess.run(["cc", *flags, source, "-o", library, "-lm"], check=True)
    compiled = ctypes.CDLL(str(library))
    values = []
    for index in range(len(models)):
        function = compiled[f"model{index}"]
        function.restype = ctypes.c_double
        values.append(np.array([function((ctypes.c_double * len(row))(*row)) for row in X]))
    return values
