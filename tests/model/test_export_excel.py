"""A spreadsheet has no infinity, and limits on a formula."""

import json
from functools import reduce
from itertools import product

import numpy as np
import pytest
from model_kit import by_spreadsheet, fraction_model, model_of
from numpy.testing import assert_allclose

from cfr.errors import InputError
from cfr.report.formulas import formula_rows
from cfr.storage import solution_text

X = np.array([*product([-800.0, -3.0, 0.0, 2.0, 709.0, 800.0], [-2.0, 0.0, 400.0])])
GROWTH = ("exp", "x")
SOURCES = [
    GROWTH,
    ("mul", -5.0, GROWTH),
    ("mul", "z", GROWTH),
    ("pow", 10.0, "x"),
    ("pow", "x", "z"),
    ("pow", "x", 401.0),
    ("square", GROWTH),
    ("div", "z", "x"),
    ("log", "x"),
    ("log", ("add", 1.0, GROWTH)),
    ("sqrt", ("sub", GROWTH, 9.0)),
    ("add", GROWTH, ("sqrt", "z")),
    ("sub", GROWTH, ("exp", ("mul", 2.0, "z"))),
    ("div", GROWTH, ("exp", ("mul", 2.0, "z"))),
    ("exp", ("neg", GROWTH)),
]
LIMITS = [
    lambda u: ("div", "z", ("add", 1.5, u)),
    lambda u: ("div0", 1.0, u),
    lambda u: ("exp", ("neg", u)),
    lambda u: ("tanh", u),
    lambda u: ("atan", ("neg", u)),
    lambda u: ("pow", ("abs", u), -0.01),
    lambda u: ("pow", 0.5, u),
    lambda u: ("erf", u),
    lambda u: ("step", u),
    lambda u: ("min", u, "z"),
    lambda u: ("tanh", ("max", 2.0, u)),
]


def assert_same(model):
    """A number where predict is finite, and an error where it isn't."""
    expected = model.predict(X)
    expected[np.isinf(expected)] = np.nan
    assert_allclose(by_spreadsheet(model, X), expected, 1e-9, 1e-300, err_msg=str(model))


@pytest.mark.parametrize("source", SOURCES, ids=lambda tree: str(model_of(tree)))
def test_an_infinite_part_has_its_limit(source):
    for limit in LIMITS:
        assert_same(model_of(limit(source)))


def test_guards_stand_only_where_they_are_needed():
    for model in (fraction_model(3), model_of(("div", GROWTH, ("add", 2.0, ("square", "z"))))):
        assert "IF" not in model.formula("excel")
    logistic = model_of(("div", 1.0, ("add", 1.0, GROWTH))).formula("excel")
    assert logistic == "=IF(ISERROR(1 + EXP(B2)), 0/SIGN(B2), 1/(1 + EXP(B2)))"


def nested(operator, depth):
    return model_of(reduce(lambda inner, _: (operator, inner), range(depth), "x"))


def test_nesting_up_to_the_limit():
    assert nested("sin", 64).formula("excel").count("SIN") == 64
    assert nested("exp", 64).formula("excel") == "=" + "EXP(" * 64 + "B2" + ")" * 64
    assert nested("neg", 70).formula("excel")
    with pytest.raises(InputError, match="64 nested functions"):
        nested("sin", 65).formula("excel")


def test_a_formula_that_is_too_long_is_refused_but_its_reports_are_not():
    model = fraction_model(names=[f"x{column}" for column in range(150)])
    assert len(model.formula("excel", 6)) < 8_192
    with pytest.raises(InputError, match="8,192 characters"):
        model.formula("excel")
    assert "past Excel's limits" in dict(formula_rows(model, 17, rational=False))["Excel"]
    text = solution_text(model, seed=1, objective="mse", error=1, fitness=1, penalty=0)
    assert json.loads(text)["equations"]["Excel"] == ""
