"""The division for which x/0 is 0 survives every export, at a size that stays in proportion."""

from functools import reduce
from itertools import product

import numpy as np
import pytest
import sympy
from model_kit import by_c, by_spreadsheet, by_sympy, model_of
from numpy.testing import assert_allclose, assert_array_equal

from cfr.errors import InputError
from cfr.export import FORMATS, c_function

X = np.array(list(product([0.0, -0.0, 1.0, -2.5], repeat=2)))
GAP = ("sub", "x", "z")


def full_tree(depth):
    if depth == 1:
        return ("div0", "x", "z")
    return ("div0", full_tree(depth - 1), full_tree(depth - 1))


def nested_divisors(depth):
    return reduce(lambda tree, _: ("div0", "x", ("sub", tree, 1.0)), range(depth), "z")


TREES = [
    ("div0", "x", "z"),
    ("div0", "x", 0.0),
    ("div0", "x", -0.0),
    ("div0", 1.0, ("sub", 2.0, 2.0)),
    ("div0", -1.5, ("mul", -0.5, "z")),
    ("div0", GAP, ("neg", GAP)),
    ("div", 3.0, ("add", 4.0, ("div0", 1.0, GAP))),
    ("sub", "x", ("square", ("div0", -1.0, GAP))),
    ("div0", ("div0", "z", GAP), ("div0", GAP, ("div0", 1.0, ("add", "x", "z")))),
    nested_divisors(7),
    full_tree(4),
]
MODELS = [model_of(tree) for tree in TREES]


@pytest.mark.parametrize("format", ["python", "rational"])
def test_python_has_nothing_to_warn_of(format):
    for model in MODELS:
        with np.errstate(all="raise"):
            values = eval(model.formula(format), {}, vars(np) | {"x": X[:, 0], "z": X[:, 1]})
        assert_array_equal(values, model.predict(X), err_msg=str(model))


@pytest.mark.parametrize("evaluate", [by_sympy, by_spreadsheet])
def test_zero_divisors(evaluate):
    for model in MODELS:
        assert_allclose(evaluate(model, X), model.predict(X), rtol=1e-14, err_msg=str(model))


def test_zero_divisors_in_c(tmp_path, monkeypatch):
    expected = [model.predict(X) for model in MODELS]
    assert_array_equal(by_c(MODELS, X, tmp_path), expected)

    def around_expression(model, name):
        head = f"double {name}(const double v[]) {{ double x = v[0], z = v[1]; (void)x, (void)z;"
        return f"#include <math.h>\n{head} return {model.formula('c')}; }}\n"

    monkeypatch.setattr("model_kit.c_function", around_expression)
    (tmp_path / "expressions").mkdir()
    assert_array_equal(by_c(MODELS, X, tmp_path / "expressions"), expected)


def test_only_a_zero_divisor_hides_an_undefined_operand():
    model = model_of(("div0", ("sqrt", "x"), ("sqrt", "z")))
    rows = np.array([[-1.0, 0.0], [-1.0, 1.0], [1.0, -1.0]])
    for values in (model.predict(rows), by_sympy(model, rows), by_spreadsheet(model, rows)):
        assert_array_equal(values, [0, np.nan, np.nan])


def test_inputs_named_like_the_helpers():
    names = ["_d1", "div0", "predict_div0"]
    model = model_of(("div0", "_d1", ("sub", "div0", "predict_div0")), names)
    scope = vars(np) | dict(zip(model.symbols, [6.0, 5.0, 2.0], strict=True))
    assert eval(model.formula(), scope) == by_sympy(model, np.array([[6.0, 5.0, 2.0]])) == 2
    assert "return predict_div0_(" in c_function(model)


def test_the_fullest_classic_tree_stays_small():
    model = model_of(full_tree(7))
    lengths = {format: len(model.formula(format)) for format in FORMATS}
    assert lengths.pop("c") < 30_000
    assert max(*lengths.values(), len(c_function(model))) < 8_192  # which is Excel's limit
    assert len(str(model.to_sympy())) < 10_000


def test_only_a_c_expression_limits_the_nesting():
    model = model_of(nested_divisors(40))
    assert all(len(model.formula(format)) < 4_000 for format in FORMATS.keys() - {"c"})
    assert len(c_function(model)) < 4_000
    assert model_of(nested_divisors(11)).formula("c").count("?") == 2**11 - 1
    with pytest.raises(InputError, match="c_function"):
        model_of(nested_divisors(12)).formula("c")


def test_sympy_can_work_with_it():
    x, z = sympy.symbols("x z", real=True)
    expression = model_of(("div0", "x", "z")).to_sympy()
    by_cases = sympy.Piecewise((0, sympy.Eq(z, 0)), (x / z, True))
    assert expression.rewrite(sympy.Piecewise) == by_cases
    assert sympy.sympify(str(expression), {"x": x, "z": z}) == by_cases
    for at, variable in product([0, 2], [x, z]):
        assert expression.diff(variable).subs(z, at) == by_cases.diff(variable).subs(z, at)
