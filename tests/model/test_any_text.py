"""Whatever text is given as a formula, only InputError comes of it."""

from contextlib import suppress

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from model_kit import quick

from cfr import InputError, Model, _core
from cfr.export import FORMATS
from cfr.expression.parsing import parse_formula, parse_model
from cfr.expression.parsing.vocabulary import CALLABLE

LEAVES = st.sampled_from(["x", "z", "0", "2", ".5", "800", "1e308", "1e-320", "pi"])
FORMULAS = st.recursive(
    LEAVES,
    lambda parts: (
        st.builds("({}{}{})".format, parts, st.sampled_from("+-*/^"), parts)
        | st.builds("{}({})".format, st.sampled_from(list(CALLABLE)), parts)
    ),
    max_leaves=6,
)
SLIPS = st.just("") | st.sampled_from([*"()^,='`.\0²٣−", "np.", "1e", "f("]) | st.text(max_size=2)


@quick(300)
@given(FORMULAS, SLIPS, st.integers(0, 30))
def test_a_formula_is_refused_or_works(formula, slip, place):
    text = formula[:place] + slip + formula[place:]
    with suppress(InputError):
        parse_model(text, ["x", "z"], holes=True)
    try:
        expression, names = parse_formula(text)
    except InputError:
        return
    model, ones = Model(expression, names), np.ones(len(names))
    assert model.derivative(names[0]).predict([ones]).shape == (1,)
    assert _core.find_poles(expression, None, _core.Box(-ones, ones)).status in (
        "none",
        "inside",
        "unknown",
    )
    assert all(model.formula(format) for format in FORMATS)
