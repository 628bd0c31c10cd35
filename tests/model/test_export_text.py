"""How the exports read."""

import ast

import numpy as np
import pytest
from hypothesis import given
from model_kit import UNARY, by_numpy, fraction_model, model_of, quick, trees

from cfr.errors import InputError
from cfr.export import c_function

LINE = ("add", ("mul", -2.0, "x"), ("mul", -0.75, "z"))


@pytest.mark.parametrize(
    ("tree", "format", "text"),
    [
        (LINE, "python", "-2.0*x - 0.75*z"),
        (LINE, "c", "-2.0*x - 0.75*z"),
        (LINE, "excel", "=-2*B2 - 0.75*C2"),
        (LINE, "latex", r"-2\,x - 0.75\,z"),
        (LINE, "rational", "-2*x - 3/4*z"),
        (("add", "x", ("add", "z", 1.0)), "python", "x + (z + 1.0)"),
        (("sub", "x", -1.0), "python", "x + 1.0"),
        (("pow", 2.0, 1.5), "python", "2.0**1.5"),
        (("neg", ("square", "x")), "excel", "=-(B2^2)"),
        (("div", "x", -1 / 3), "rational", "x/(-1/3)"),
        (("mul", 1e-30, "x"), "rational", f"1/{10**30}*x"),
        (("mul", 1.5e-7, "x"), "latex", r"1.5 \times 10^{-7}\,x"),
        (("pow", 1e30, "x"), "latex", r"\left(1 \times 10^{30}\right)^{x}"),
        (("mul", 2.0, ("pow", 3.0, "x")), "latex", r"2 \cdot 3^{x}"),
        (("mul", 2.0, ("div", 1.0, "x")), "latex", r"2 \cdot \frac{1}{x}"),
        (("square", ("div", "x", "z")), "latex", r"\left(\frac{x}{z}\right)^{2}"),
        (("add", "x", ("div", -1.0, ("sub", "z", 2.0))), "latex", r"x - \frac{1}{z - 2}"),
        (("div", ("add", -1.0, "x"), "z"), "latex", r"\frac{-1 + x}{z}"),
        (("div", 1.0, ("add", "x", ("div", 1.0, "z"))), "latex", r"\cfrac{1}{x + \cfrac{1}{z}}"),
        (("log", ("abs", "x")), "latex", r"\ln\left(\left|x\right|\right)"),
        (("floor", ("sqrt", "x")), "latex", r"\left\lfloor \sqrt{x}\right\rfloor"),
        (("div0", "x", -2.0), "python", "x/(-2.0)"),
        (("div0", "x", "z"), "python", "where(z == 0, 0.0, x)/where(z == 0, 1.0, z)"),
        (("div0", "x", "z"), "c", "(z == 0.0 ? 0.0 : x/z)"),
        (("div0", "x", "z"), "excel", "=IF(C2=0, 0, B2/C2)"),
        (
            ("div0", "x", "z"),
            "latex",
            r"\operatorname{div}_0\left(x, z\right), \quad \operatorname{div}_0(a, b) = "
            r"\begin{cases} a/b & b \neq 0 \\ 0 & b = 0 \end{cases}",
        ),
        (("round", "x"), "latex", r"\operatorname{round}\left(x\right)"),
    ],
)
def test_spelling(tree, format, text):
    assert model_of(tree).formula(format) == text


def test_each_function_has_its_own_latex():
    assert len({model_of((operator, "x")).formula("latex") for operator in UNARY}) == len(UNARY)


@pytest.mark.parametrize(("column", "cell"), [(0, "B2"), (24, "Z2"), (25, "AA2"), (701, "AAA2")])
def test_excel_cells_follow_the_columns(column, cell):
    names = [f"x{index}" for index in range(702)]
    assert model_of(names[column], names).formula("excel") == f"={cell}"


@quick(100)
@given(trees(["sin", "sqrt", "abs"], ["add", "sub", "mul", "div", "pow"]))
def test_size_counts_the_printed_nodes(tree):
    model = model_of(tree)
    nodes = list(ast.walk(ast.parse(model.formula())))
    operators = sum(isinstance(node, ast.BinOp | ast.Constant) for node in nodes)
    # A call is counted by its function's name.
    assert model.size == operators + sum(isinstance(node, ast.Name) for node in nodes)


@pytest.mark.parametrize(
    ("value", "format", "precision", "text"),
    [
        (np.e, "python", 3, "2.72"),
        (np.e, "python", 18, "2.718281828459045"),
        (np.pi, "python", 3, "pi"),
        (-np.pi, "latex", 3, r"-\pi"),
        (np.pi, "excel", 3, "=PI()"),
        (123456.0, "c", np.int64(2), "120000.0"),
        (1.2345e-9, "excel", 2, "=1.2E-09"),
        (1.7976931348623157e308, "python", 1, "1.7976931348623157e+308"),
        (-3.14159265, "rational", 3, "-22/7"),
        (3.14159265, "rational", 6, "355/113"),
        (0.0, "rational", 6, "0"),
    ],
)
def test_precision_is_significant_digits(value, format, precision, text):
    assert model_of(value).formula(format, precision) == text


@pytest.mark.parametrize("precision", [0, -1, 2.5, "3", True])
def test_bad_precision_is_refused(precision):
    with pytest.raises(InputError, match="precision"):
        model_of("x").formula(precision=precision)


@pytest.mark.parametrize("format", ["fortran", None, ["c"]])
def test_unknown_format_lists_the_known_ones(format):
    with pytest.raises(InputError, match="python, latex, excel, c"):
        model_of("x").formula(format)


@pytest.mark.parametrize("name", ["double", "my model", "sin"])
def test_c_function_refuses_a_name_that_would_not_compile(name):
    with pytest.raises(InputError, match="C function"):
        c_function(model_of("x"), name)


def test_faithful_precision_is_the_fewest_digits_that_keep_the_tolerance():
    model = model_of(("sub", ("mul", 2.123456789123, "x"), 3609876541.51234), ["x"])
    times = 1.7e9 + np.arange(5.0)[:, None]
    errors = {
        digits: np.abs(by_numpy(model, times, precision=digits) - model.predict(times)).max()
        for digits in range(6, 18)
    }
    digits = model.faithful_precision(times, tolerance=0.5, at_least=6)
    assert digits == min(digits for digits, error in errors.items() if error <= 0.5) > 6


def test_faithful_precision_at_its_limits():
    rows = np.array([[-1.0, 0.0], [0.0, 0.0], [2.0, 1.0]])
    assert model_of(("mul", 2.5, ("log", "x"))).faithful_precision(rows, 0.0) == 2
    assert model_of(0.1 + 0.2).faithful_precision(rows, 0.0) == 17
    assert fraction_model().faithful_precision(rows, 1e9, at_least=6) == 6
    assert fraction_model().faithful_precision(rows, 0.0, at_least=18) == 18
    with pytest.raises(InputError, match="tolerance"):
        fraction_model().faithful_precision(rows, -1.0)
