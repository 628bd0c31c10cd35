"""Formulas in MathML, and the views for notebooks."""

import re
from html import escape
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.special import erf

import cfr
from cfr import _core
from cfr.export.mathml import MathML
from cfr.model import Fraction

SIGNS = {"−": "-", "⋅": "*", "×": "*", "⌊": "floor(", "⌈": "ceil(", "⌋": ")", "⌉": ")", "π": "pi"}
FUNCTIONS = vars(np) | {"ln": np.log, "div0": lambda a, b: np.where(b == 0, 0, a / b)}
FUNCTIONS |= {"min": np.minimum, "max": np.maximum, "erf": erf}
SIGNS |= {"[": "(1.0*(", "≥": ">=", "]": "))"}
ROWS = np.random.default_rng(0).uniform(0.1, 0.9, (5, 8))


def as_python(element):
    """What a reader would make of it."""
    parts = [as_python(child) for child in element]
    match element.tag:
        case "mn":
            return f"float64({element.text.replace('−', '-')})"
        case "mi" | "mo":
            return SIGNS.get(element.text, element.text)
        case "msub":
            return "".join(element.itertext())
        case "mspace":
            return "*"
        case "mfrac":
            return "(({})/({}))".format(*parts)
        case "msup":
            return "{}**({})".format(*parts)
        case "msqrt":
            return f"sqrt({parts[0]})"
    return f"abs({''.join(parts[1:-1])})" if parts[:1] == ["|"] else "".join(parts)


def read_back(model):
    scope = FUNCTIONS | dict(zip(model.names, ROWS.T, strict=False))
    for line in reversed(MathML(model, 17).lines()):
        exec(as_python(ElementTree.fromstring(f"<p>{line.replace('<wbr>', '')}</p>")), scope)
    return np.broadcast_to(scope["y"], 5)


def operations(operands):
    def of(arity):
        names = st.sampled_from([name for name, n in _core.OPERATORS.items() if n == arity])
        return st.builds(lambda name, *o: [*sum(o, []), (name, 0)], names, *[operands] * arity)  # noqa: RUF017

    return of(2) | of(2) | of(1)


LEAVES = [[("variable", column)] for column in (0, 1)] + [
    [("constant", value)] for value in (2.0, -3.0, -1 / 3, 2.5e-7, -np.pi)
]


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.recursive(st.sampled_from(LEAVES), operations, max_leaves=14))
@np.errstate(all="ignore")
def test_the_typeset_formula_is_the_model(nodes):
    model = cfr.Model(_core.Expression(nodes), ["x", "u1"])
    expected = model.predict(ROWS[:, :2])
    assume(np.isfinite(expected).all())
    assert read_back(model) == pytest.approx(expected, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize(("depth", "inputs"), [(3, 8), (40, 1)])
def test_a_long_fraction_is_set_in_short_terms(depth, inputs):
    coefficients = np.random.default_rng(1).normal(size=(2 * depth + 1, inputs + 1))
    fraction = Fraction(coefficients, coefficients != 0, None, 0)
    model = cfr.Model(fraction.expression(), [f"x{column}" for column in range(inputs)])
    assert read_back(model) == pytest.approx(model.predict(ROWS[:, :inputs]))
    terms = "<wbr>".join(MathML(model, 6).lines()).split("<wbr>")
    assert max(len(re.sub("<[^>]*>", "", term)) for term in terms) < 150


def test_notebook_views_keep_names_as_text():
    name, x = "<b>$x$", np.linspace(1, 5, 20)
    engine = cfr.Engine("gp", effort=0.01)
    result = engine.fit(x, 3 * x, names=[name])
    fit = cfr.fit_formula(f'k*"{name}"', x, 3 * x + np.sin(x), names=[name])
    team = engine.fit_team(x, 2, target=np.column_stack([x, 2 * x]), names=[name])
    for shown in (result, result.model, fit, team, team.team):
        html = shown._repr_html_()
        assert "<math" in html
        assert escape(name) in html
        assert "<b>" not in html
    assert f"{fit.model.standard_errors['k']:.3g}" in fit._repr_html_()
    for shown in (result.model, team.team):
        assert len(re.findall(r"(?<!\\)\$", shown._repr_latex_())) == 2
