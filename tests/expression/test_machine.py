"""The SIMD interpreter, its Jacobian and the fitter, against NumPy."""

from itertools import product

import numpy as np
import pytest
from expression_kit import (
    ARITIES,
    assert_within,
    cases,
    constants,
    native,
    postfix,
    random_rows,
    reference,
    trace,
    with_constants,
    workbench,
)
from numpy.testing import assert_allclose

STEPS = ("floor", "ceil", "round")
PRECISIONS = pytest.mark.parametrize("dtype", [np.float32, np.float64])


@PRECISIONS
@pytest.mark.parametrize("operator", ARITIES)
def test_each_operator_at_the_edges_of_its_domain(operator, dtype):
    edges = [0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 1.5, -2.0, 2.5, 3.0, -20.25]
    X = np.array(list(product(edges, edges)))
    tree = (operator, *range(ARITIES[operator]))
    found = workbench(X).evaluate(native(tree), dtype is np.float32)
    tolerance = 8 * np.finfo(dtype).eps
    assert found.dtype == dtype
    assert_allclose(found, trace(postfix(tree), X)[-1], rtol=tolerance, atol=tolerance)


@PRECISIONS
@pytest.mark.parametrize("rows", [1, 15, 16, 17, 127, 129, 257, 1000])
def test_values_around_the_strip_and_block_sizes(rows, dtype):
    judged = []
    for tree, rng in cases(40 if rows > 200 else 80, seed=rows):
        X = random_rows(rng, rows).astype(dtype).astype(float)
        found = workbench(X).evaluate(native(tree), dtype is np.float32)
        assert found.shape == (rows,)
        judged.append(assert_within(found, *reference(postfix(tree), X, dtype), tree, X))
    assert np.mean(judged) > 0.4


@np.errstate(all="ignore")
def differences(nodes, X, index):
    """The slope by one constant, and its slack: NaN unless both sides and two steps agree."""
    values, slack = reference(nodes, X)
    start = np.array(constants(nodes))
    unit = np.arange(len(start)) == index
    slopes = np.array(
        [
            (trace(with_constants(nodes, start + step * unit), X)[-1] - values) / step
            for step in (1e-6, -1e-6, 1e-7, -1e-7)
        ]
    )
    slope = slopes[:2].mean(axis=0)
    allowed = 1e-4 * (np.abs(slope) + 1e-3) + 1e6 * slack
    return slope, np.where(np.ptp(slopes, axis=0) < allowed, allowed, np.nan)


def test_the_jacobian_is_the_slope_by_each_constant():
    judged = []
    for tree, rng in cases(400, special=0):
        X, nodes = rng.uniform(-3, 3, (rng.choice([17, 129]), 3)), postfix(tree)
        if any(kind in STEPS for kind, _ in nodes):
            continue  # They land on the edges of domains, which have a test of their own.
        jacobian = workbench(X).jacobian(native(tree))
        assert jacobian.shape == (len(X), len(constants(nodes)))
        for index, column in enumerate(jacobian.T):
            judged.append(assert_within(column, *differences(nodes, X, index), (tree, index), X))
    assert np.mean(judged) > 0.3


@pytest.mark.parametrize(
    "tree",
    [
        *[(name, ("mul", 2.0, 0)) for name in ("sqrt", "abs", *STEPS)],
        ("div0", 1.5, ("mul", 2.0, 0)),
        ("pow", 0, 1.5),
        ("pow", ("mul", 2.0, 0), 0.5),
        ("acos", ("exp", ("mul", -2.0, 0))),
    ],
    ids=str,
)
def test_constants_that_have_no_effect_at_zero_have_no_slope_there(tree):
    assert (workbench(np.array([[0.0], [0.5]])).jacobian(native(tree))[0] == 0).all()


def laws(place, a, b, c):
    """In inputs that lie within 1 of `place`. Each has the same shape wherever that is."""
    line = ("add", ("mul", a, 0), b - a * place)
    return [
        ("sub", ("add", ("mul", a, 0), ("mul", b, 1)), (a + b) * place - c),
        ("mul", a, ("exp", ("mul", ("neg", ("square", ("sub", 0, place + c))), b))),
        ("mul", c, ("sin", line)),
        ("div", ("sub", 1, place - c), line),
        ("sub", c, ("mul", b, ("log", ("sub", 2, place - a)))),
        ("pow", ("sub", 1, place - b), a),
    ]


@PRECISIONS
@pytest.mark.parametrize("place", [0.0, 1e3, 1e6])
@pytest.mark.parametrize("rows", [17, 300])
def test_a_fit_finds_planted_constants(rows, place, dtype):
    X = place + np.random.default_rng(rows).uniform(-1, 1, (rows, 3))
    tolerance = 1e-4 if dtype is np.float32 else 1e-8
    for law, start in zip(laws(place, 1.5, 2.2, 0.4), laws(place, 1.2, 2.6, 0.6), strict=True):
        y = trace(postfix(law), X)[-1]
        found = workbench(X, y).fit(native(start), 50, dtype is np.float32).nodes
        assert_allclose(constants(found), constants(postfix(law)), tolerance, err_msg=str(law))
        assert_allclose(trace(found, X)[-1], y, atol=tolerance, err_msg=str(law))


@PRECISIONS
def test_a_fit_never_does_harm(dtype):
    gains = []
    for tree, rng in cases(150):
        X, nodes = random_rows(rng, 33), postfix(tree)
        y = rng.normal(size=len(X))
        found = workbench(X, y).fit(native(tree), 5, dtype is np.float32).nodes
        assert with_constants(found, constants(nodes)) == nodes
        assert np.isfinite(constants(found)).all(), tree
        (before, slack), (after, more) = reference(nodes, X, dtype), reference(found, X, dtype)
        if np.isfinite(slack + more).all():
            gains.append(np.linalg.norm(before - y) - np.linalg.norm(after - y))
            assert gains[-1] >= -np.linalg.norm(slack + more), tree
    assert np.mean(np.array(gains) > 1e-3) > 0.3
