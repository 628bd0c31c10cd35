"""Formulas over named columns."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import erfc, expit

from cfr import InputError
from cfr.expression.parsing import parse_model
from cfr.expression.parsing.vocabulary import REWRITES

X = np.array([[0.3, 2.0], [-0.7, 0.1], [1.5, 3.0]])
OTHERS = {
    "cot": lambda x: 1 / np.tan(x),
    "sec": lambda x: 1 / np.cos(x),
    "csc": lambda x: 1 / np.sin(x),
    "sech": lambda x: 1 / np.cosh(x),
    "coth": lambda x: 1 / np.tanh(x),
    "sigmoid": expit,
    "cube": lambda x: x**3,
    "erfc": erfc,
}


@pytest.mark.parametrize("name", REWRITES)
def test_rewritten_functions(name):
    function = OTHERS.get(name) or getattr(np, name)
    count = getattr(function, "nin", 1)
    text = f"{name}({', '.join(['u', 'v'][:count])})"
    with np.errstate(invalid="ignore"):
        expected = function(*X.T[:count])
    assert_allclose(parse_model(text, ["u", "v"]).expression.evaluate(X), expected, rtol=1e-13)


def test_places_and_fixed_numbers():
    parsed = parse_model("y = tan(k*x) + 2*x0", ["x"])
    assert parsed.places == {"k": (0, 4), "x0": (10,)}
    assert (parsed.expression.fixed, parsed.target) == ([9], "y")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("exp(e) + pi", ["e", "pi"]),
        ("exp(exp) + log", ["exp", "log"]),
        ("exp(T_K) + lambda", ["T (K)", "lambda"]),
        ("exp('a−b') + `2 θ`", ["a−b", "2 θ"]),
    ],
)
def test_columns_come_first(text, names):
    parsed = parse_model(text, names)
    assert not parsed.places
    assert_allclose(parsed.expression.evaluate(X), np.exp(X[:, 0]) + X[:, 1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a*exq(time)", "character 3, 'exq(time)': unknown function (is it exp?)"),
        ("a(time + 1)", "unknown function"),
        ("time(2)", "expected a sign"),
        ("a*sin + time", "needs brackets"),
        ("a*tiem", "is it 'time'?"),
        ("a*Time", "is it 'time'?"),
        ("a*x2", "is it 'x1'?"),
        ("a*'no such'", "no input has that name"),
        ("d*time^3 + e*time^4", "Euler"),
        ("log(y) = a*time", "before ="),
        ("__import__('os')", "unknown function"),
        ("tan(" * 30 + "time" + ")" * 30, "too long"),
    ],
)
def test_slips_are_pointed_at(text, message):
    with pytest.raises(InputError) as refusal:
        parse_model(text, ["time", "x1"])
    assert message in str(refusal.value)


def test_a_declared_name_is_a_parameter():
    parsed = parse_model("T*t + e + t0", ["t"], declared=["T", "e"])
    assert list(parsed.places) == ["T", "e", "t0"]


def test_holes():
    parsed = parse_model("a*f(u, g(v)/2) + h(v)", ["u", "v"], holes=True)
    assert [(hole.name, [a.nodes for a in hole.arguments]) for hole in parsed.holes] == [
        ("g", [[("variable", 1)]]),
        ("f", [[("variable", 0)], [("variable", 2), ("constant", 2), ("div", 0)]]),
        ("h", [[("variable", 1)]]),
    ]
    assert parsed.places == {"a": (0,)}
    assert [n for kind, n in parsed.expression.nodes if kind == "variable"] == [3, 4]
    for text, message in {"sinn(u)": "is it sin", "f(a*u)": "only hold inputs"}.items():
        with pytest.raises(InputError, match=message):
            parse_model(text, ["u"], holes=True)


@settings(max_examples=300, derandomize=True, database=None)
@given(
    st.lists(st.sampled_from([*"xaf2e.+-*/^(),='`", "tan", "max", " "]), max_size=9).map("".join)
)
def test_any_text_is_read_or_refused(text):
    try:
        outcome = str(len(parse_model(text, ["x"], holes=True).expression))
    except InputError as error:
        outcome = str(error)
    assert outcome.isdecimal() or outcome.startswith("can't read the formula at ")
