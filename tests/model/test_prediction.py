"""The interpreter's accuracy, and rows outside the training ranges."""

import mpmath
import numpy as np
import pytest
from model_kit import model_of
from numpy.testing import assert_array_equal

from cfr import InputError

RNG = np.random.default_rng(0)
SPECIAL = [
    0,
    5e-324,
    1e-310,
    1e-200,
    0.5,
    1,
    2,
    3,
    19,
    33,
    709.7,
    710,
    745,
    746,
    1e13,
    1e308,
    np.inf,
]
SPECIAL = np.array([*SPECIAL, *np.negative(SPECIAL), -0.0, np.nan])
SAMPLE = np.concatenate(
    [
        SPECIAL,
        *(RNG.uniform(-size, size, 20_000) for size in (1, 4, 25, 750)),
        RNG.normal(size=20_000) * 10 ** RNG.uniform(-20, 20, 20_000),
        1 + RNG.normal(size=5_000) * 1e-6,
        np.arange(5_000) * np.pi / 2,
    ]
)
FUNCTIONS = ["exp", "log", "sin", "cos", "tanh", "asin", "acos", "atan", "sqrt"]


def assert_within(ulps, values, expected):
    ordinary = np.isfinite(expected) & (expected != 0)
    assert_array_equal(values[~ordinary], expected[~ordinary])
    assert_array_equal(np.signbit(values[expected == 0]), np.signbit(expected[expected == 0]))
    misses = np.abs(values[ordinary] - expected[ordinary]) / np.spacing(np.abs(expected[ordinary]))
    assert misses.max() <= ulps


@pytest.mark.parametrize("name", FUNCTIONS)
@np.errstate(all="ignore")
def test_functions_agree_with_numpy(name):
    values = model_of((name, "x"), ["x"]).predict(SAMPLE)
    # In extended precision, since NumPy's own error would add to ours.
    assert_within(2, values, getattr(np, name)(SAMPLE.astype(np.longdouble)).astype(float))


@np.errstate(all="ignore")
def test_powers_agree_with_numpy():
    grid = np.stack(np.meshgrid(SPECIAL, SPECIAL), axis=-1).reshape(-1, 2)
    X = np.vstack([grid, np.column_stack([SAMPLE, RNG.uniform(-40, 40, len(SAMPLE))])])
    assert_within(2, model_of(("pow", "x", "z")).predict(X), X[:, 0] ** X[:, 1])
    for exponent in (-3.0, -2.0, -1.0, 0.0, 0.5, 1.0, 1.7, 2.0, 3.0, 4.0, 5.0):
        values = model_of(("pow", "x", exponent), ["x"]).predict(SAMPLE)
        assert_within(2, values, SAMPLE ** np.full(len(SAMPLE), exponent))


def test_whole_powers_are_exact():
    pairs = [(a, b) for a in range(-99, 100) for b in range(33) if abs(a) ** b < 2**53]
    assert model_of(("pow", "x", "z")).predict(pairs).tolist() == [a**b for a, b in pairs]


@pytest.mark.parametrize("name", ["sin", "cos"])
def test_waves_keep_their_digits_at_their_zeros(name):
    with mpmath.workdps(60):
        x = [float(k * mpmath.pi / 2) for k in (1, 2, 29, 58, 204551, 9206271, 10**11 + 1, 10**14)]
        expected = np.array([float(getattr(mpmath, name)(value)) for value in x])
    assert_within(1, model_of((name, "x"), ["x"]).predict(x), expected)


@pytest.mark.parametrize("tree", [*((name, "x") for name in FUNCTIONS), ("pow", "x", "z")])
def test_a_row_has_one_value_wherever_it_stands(tree):
    model = model_of(("add", ("mul", tree, ("div", "z", 3.0)), "x"))
    X = np.column_stack([SAMPLE, SAMPLE[::-1]])
    whole = model.predict(X)
    assert_array_equal(model.predict(np.tile(X, (4, 1))), np.tile(whole, 4))  # which has threads
    assert_array_equal(model.predict(np.asfortranarray(X)[3:]), whole[3:])
    for step in (-1, 2, 7):
        assert_array_equal(model.predict(X[::step]), whole[::step])
    for first in range(0, len(X), 499):
        rows = slice(first, first + 1 + first % 13)
        assert_array_equal(model.predict(X[rows]), whole[rows])


@pytest.mark.parametrize("width", range(2, 7))
def test_arithmetic_is_not_fused(width):
    X, names = RNG.normal(size=(3_000, width)), "xabcd"[: width - 1] + "z"
    model = model_of(("add", ("mul", "x", 1.1), "z"), tuple(names))
    assert_array_equal(model.predict(X), X[:, 0] * 1.1 + X[:, -1])


def test_rows_outside_the_ranges():
    model = model_of(("mul", 2.0, "x"), ranges=[[0, 1], [0, 1]])
    X = np.array([[0, 0], [1, 9], [1.1, 0], [-1, 0], [np.nan, 0]])
    values, outside = model.predict(X, flag_outside=True)
    assert_array_equal(values, 2 * X[:, 0])
    assert outside.tolist() == model.outside(X).tolist() == [False, False, True, True, True]
    with pytest.raises(InputError, match="training ranges"):
        model_of("x").outside(X)
