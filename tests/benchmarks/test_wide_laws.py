"""Wide laws get the rows that the protocol says, and small values count in judging them."""

import numpy as np
import pytest
from benchmark_kit import model_of
from hypothesis import given, settings
from hypothesis import strategies as st

from common.recovery import is_wide_recovered
from suite.wide_laws import VARIANTS, Range, WideLaw, read_wide_laws, recover_wide, spoiled

RANGES = Range("log", 1e-12, 1e-10), Range("log", 0.1, 10, "+-")
seeds = given(st.integers(0, 2**32))
quick = settings(max_examples=20, deadline=None, derandomize=True)


def law_of(formula):
    return WideLaw("law", formula, ("x", "y"), RANGES)


@pytest.mark.parametrize(
    ("law", "model", "level", "recovered"),
    [
        ("y/x**2", "y/x^2", 0, True),
        ("y/x**2", "1.00005*y/x^2", 0, True),
        ("y/x**2", "1.005*y/x^2", 0, False),
        ("y/x**2", "1.005*y/x^2", 0.01, True),
        ("y/x**2", "1.02*y/x^2", 0.01, False),
        ("y/x**2", "y/x^2 + 1e18", 0.01, True),
        ("y/x**2", "0.975*y/x^2.001", 0.01, True),
        ("y/x**2.0001", "y/x^2", 0.01, False),
        ("y/x**2", "y/x^2*(sin(y)^2 + cos(y)^2)", 0, False),
        ("y/x**2", "log(-x)", 0.01, False),
        ("6.6e-34*y/x", "6.61e-34*y/x", 0.01, True),
        # The constant is nothing beside the largest values, but shows in the smallest.
        ("1e60*x**6 + 1e-11", "1e60*x^6", 0.01, False),
    ],
)
def test_criterion(law, model, level, recovered):
    law, model = law_of(law), model_of(model)
    assert is_wide_recovered(model, law, law.draw(np.random.default_rng(0)), level) is recovered


def test_a_table_of_laws_is_drawn_as_it_says(tmp_path):
    variables = "a:log:1e-3:10:- b:uniform:2:4:+- n:int:1:3:+"
    (tmp_path / "srsd.csv").write_text(f"name,formula,variables\nlaw,a*b**n,{variables}\n")
    (law,) = read_wide_laws(tmp_path)
    X, y = law.draw(np.random.default_rng(0))
    a, b, n = X.T
    np.testing.assert_allclose(y, a * b**n)
    np.testing.assert_allclose(np.percentile(np.log10(-a), [0, 50, 100]), [-3, -1, 1], atol=0.2)
    np.testing.assert_allclose(np.percentile(b, [0, 25, 75, 100]), [-4, -3, 3, 4], atol=0.2)
    assert set(n) == {1, 2, 3}
    assert len(y) == 1_000


@pytest.mark.parametrize("formula", ["exp(100*y)", "sqrt(y)"])
def test_rows_with_an_extreme_or_undefined_target_are_dropped(formula):
    _, y = law_of(formula).draw(np.random.default_rng(0))
    assert 300 < len(y) < 700
    assert 1e-38 <= y.min() <= y.max() <= 1e38


@quick
@seeds
def test_noise_is_relative_and_three_rows_in_a_hundred_are_outliers(seed):
    y, rng = np.geomspace(-1e-20, -1e20, 1_000), np.random.default_rng(seed)
    clean, noisy, worse = (spoiled(y, VARIANTS[v], rng) / y for v in ("clean", "noise", "outliers"))
    assert (clean == 1).all()
    assert np.std(noisy) == pytest.approx(0.01, rel=0.15)
    assert np.sum((worse > 1.9) & (worse < 10.5)) == 30
    assert np.sum(np.abs(worse - 1) < 0.06) == 970


@quick
@seeds
def test_dummies_span_two_decades_and_leave_the_law_alone(seed):
    rng = np.random.default_rng(seed)
    law = law_of("y/x").with_dummies(rng)
    X, y = law.draw(rng)
    columns = dict(zip(law.names, X.T, strict=True))
    np.testing.assert_allclose(y, columns.pop("y") / columns.pop("x"))
    assert 1 <= len(columns) <= 3
    for dummy in columns.values():
        assert 1e-32 <= dummy.min() < dummy.max() <= 1e32
        assert 90 < dummy.max() / dummy.min() <= 100


def test_a_search_is_judged_on_the_columns_that_it_was_given():
    found = recover_wide(law_of("3*x*y"), VARIANTS["dummies"], 0, {"effort": 0.05})
    assert found["recovered"]
    assert "dummy" not in found["formula"]
