"""Formulas in infix form and in prefix tokens."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from model_kit import BINARY, NAMES, UNARY, by_numpy, model_of, quick, trees
from numpy.testing import assert_allclose, assert_array_equal

from cfr import InputError
from cfr.expression.parsing import MAX_NESTING, parse_formula

X = np.array([[-2.5, 2.0], [-0.3, -1.0], [0.5, 0.7], [1.5, 3.0]])


def values(text):
    expression, names = parse_formula(text)
    return expression.evaluate(X[:, [NAMES.index(name) for name in names]])


def tokens(tree):
    return " ".join(map(tokens, tree)) if isinstance(tree, tuple) else str(tree)


# The export spells round and div0 with functions that are no operators.
@quick(150)
@given(trees([f for f in UNARY if f != "round"], [f for f in BINARY if f != "div0"]))
def test_an_export_reads_back_as_python_reads_it(tree):
    model = model_of(tree)
    assert_allclose(values(model.formula()), by_numpy(model, X), rtol=1e-9, atol=1e-12)
    assert_array_equal(values(model.formula().replace("**", "^")), values(model.formula()))


@quick(100)
@given(trees())
def test_prefix_tokens_give_the_tree(tree):
    assert_array_equal(values(tokens(tree)), model_of(tree).predict(X))


@quick(200)
@given(st.lists(st.sampled_from([*"xz2e.+-*/^(),", "sin", "pow", " "]), max_size=8).map("".join))
def test_any_text_is_read_or_refused_in_one_line(text):
    try:
        outcome = repr(parse_formula(text)[1])
    except InputError as error:
        outcome = str(error)
    assert outcome.startswith(("('x", "('z", "can't read the formula at "))
    assert outcome.isprintable()


@pytest.mark.parametrize(
    ("text", "python"),
    [
        ("add add pow x 2 mul 2 x add 2 2", "x**2 + 2*x + 4"),
        ("mul -1e-1 ln abs z", "-0.1*log(abs(z))"),
        ("-x^2 + 2^-z*3 - 2^z^2", "-x**2 + 2**-z*3 - 2**z**2"),
        ("x/2/z - 1 - +.5e1", "x/2/z - 1 - 5"),
        ("np.arctan(x)*pi + ln(e^z) + round(x)*0", "arctan(x)*pi + z"),
        (" 2 − 3·x\n", "2 - 3*x"),
    ],
)
def test_spellings(text, python):
    assert_allclose(values(text), eval(python, vars(np) | dict(zip(NAMES, X.T, strict=True))))


@pytest.mark.parametrize(
    ("text", "least", "names"),
    [("a - z", 1, "z a"), ("x10 - x2", 1, "x2 x10"), ("t - y", 4, "x y z t"), ("pi", 1, "x")],
)
def test_the_inputs_order(text, least, names):
    assert parse_formula(text, least)[1] == tuple(names.split())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "its end: expected a number"),
        ("add x", "its end: expected a number"),
        ("add x 1 2", "character 9, '2': the prefix tokens"),
        ("x^2 + 2x", "character 8, 'x': expected a sign"),
        ("1 + sinn(x)", "character 5, 'sinn(x)': unknown name (is it sin?)"),
        ("pow(x)", "character 6, ')': expected ','"),
        ("(x + 1", "its end: expected ')'"),
        ("x + 1)", "no bracket is open"),
        ("1e999", "too large"),
        ("print(x)", "unknown name"),
    ],
)
def test_mistakes_are_pointed_at(text, message):
    with pytest.raises(InputError) as refusal:
        parse_formula(text)
    assert message in str(refusal.value)


@pytest.mark.parametrize("layer", ["1 + 2*sin({})", "({})", "-{}", "x^{}", "sin {}"])
def test_the_limit_on_nesting(layer):
    text = "x"
    for _ in range(MAX_NESTING):
        text = layer.format(text)
    assert parse_formula(text)[1] == ("x",)
    with pytest.raises(InputError, match="nested more than 200"):
        parse_formula(layer.format(text))


def test_a_long_sum_is_not_nested():
    assert_allclose(values("+".join(["x"] * 2_000)), 2_000 * X[:, 0])
