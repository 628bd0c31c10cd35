"""Names that differ only in their Unicode form, and safe names in place of a column's own."""

import numpy as np
import pandas as pd
import pytest

import cfr

MICRO, MU, OHM, OMEGA = "\u00b5", "\u03bc", "\u2126", "\u03a9"
X = np.random.default_rng(0).uniform(1, 5, (20, 2))
Y = 2 * X[:, 0] * X[:, 1]


@pytest.mark.parametrize(
    ("column", "typed"),
    [
        (f"conc ({MICRO}M)", f"conc_{MICRO}M"),
        (f"conc ({MICRO}M)", f"'conc ({MU}M)'"),
        (MU, MICRO),
        (OMEGA, OHM),
        ("dur\u00e9e", "dure\u0301e"),
        ("dure\u0301e", "dur\u00e9e"),
    ],
)
def test_a_column_in_another_form_is_no_parameter(column, typed):
    model = cfr.fit_formula(f"a*{typed}*T", X, Y, names=[column, "T"]).model
    assert model.parameters == pytest.approx({"a": 2})
    assert model.derivative(typed.strip("'")).predict(X) == pytest.approx(2 * X[:, 1])


def test_the_exact_name_comes_first():
    model = cfr.fit_formula(f"a*{MICRO} + b*{MU}", X, X @ [2, 3], names=[MICRO, MU]).model
    assert model.parameters == pytest.approx({"a": 2, "b": 3})


@pytest.mark.parametrize(
    ("formula", "names", "message"),
    [
        (f"a*{MICRO}{OHM}", [MICRO + OMEGA, MU + OHM], "could be any of"),
        ("a*conc_uM*T", [f"conc ({MICRO}M)", "T"], "no input has that name"),
        ("a*x²", ["x", "x2"], "can't read"),
    ],
)
def test_doubt_is_refused(formula, names, message):
    with pytest.raises(cfr.InputError, match=message):
        cfr.fit_formula(formula, X, Y, names=names)


def test_parameters_and_their_options():
    def fit(formula=f"{MICRO}*x0*x1", **options):
        return cfr.fit_formula(formula, X, Y, **options)

    assert fit(f"{MICRO}*x0*x1*{MU}/2", start={MU: -1}).model.parameters == pytest.approx(
        {MICRO: -2}
    )
    bounded = fit(bounds={MU: (3, 4)})
    assert bounded.model.parameters == {MICRO: 3}
    assert "at a bound" in bounded.notices[0]
    assert fit(f"a*{MICRO}*x0*x1", fixed={MU: 4}).model.parameters == pytest.approx({"a": 0.5})
    with pytest.raises(cfr.InputError, match="two spellings"):
        fit(start={MU: 1, MICRO: 2})


@pytest.mark.parametrize("option", [{"start": f"2*c_{MICRO}*T"}, {"template": f"c_{MICRO}*f(T)"}])
def test_starts_and_templates(option):
    engine = cfr.Engine("gp", effort=0.02, threads=1, **option)
    assert engine.fit(X, Y, names=[f"c ({MICRO})", "T"]).model.predict(X) == pytest.approx(Y)


@pytest.mark.parametrize("label", [f"c ({MU})", f"c_{MU}", f"c_{MICRO}"])
def test_frames(label):
    model = cfr.fit_formula(f"a*c_{MU}/T", X, X[:, 0] / X[:, 1], names=[f"c ({MICRO})", "T"]).model
    assert model.predict(pd.DataFrame({"T": [2], label: [6]})) == pytest.approx([3])
