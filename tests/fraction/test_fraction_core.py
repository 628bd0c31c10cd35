"""The fraction's expression and pole certificate, against independent NumPy versions."""

import itertools

import numpy as np
import pytest

from cfr import _core
from cfr.model import Fraction

NONE, INSIDE = "none", "inside"
ROUNDERS = [lambda v: v, np.floor, lambda v: np.trunc(v + np.copysign(0.5, v)), np.ceil]


def terms(fraction, X):
    rows = ROUNDERS[fraction.rounding](fraction.coefficients @ np.vstack([X.T, np.ones(len(X))]))
    return rows if fraction.base is None else rows[0::2] * fraction.base ** rows[1::2]


def tails(fraction, X):
    """From the top: the first is the value."""
    values = terms(fraction, X)
    found = [values[-1]]
    for level in reversed(range(fraction.depth)):
        found.insert(0, values[2 * level] + values[2 * level + 1] / found[0])
    return np.array(found)


def random_fraction(rng, depth, inputs, base=None, rounding=0, slope=0.5):
    shape = ((2 * depth + 1) * (1 if base is None else 2), inputs + 1)
    active = rng.random(shape) < 0.7
    active[:, -1] = True
    coefficients = rng.normal(size=shape) * np.append(np.full(inputs, slope), 1.0)
    return Fraction(coefficients * active * (5 if rounding else 1), active, base, rounding)


def poles_of(fraction, inputs):
    return _core.find_poles(fraction.expression(), fraction.native(), unit_box(inputs))


def unit_box(inputs):
    return _core.Box(-np.ones(inputs), np.ones(inputs))


def grid(inputs):
    axis = np.linspace(-1, 1, {1: 20_001, 2: 201, 3: 35}[inputs])
    return np.array(list(itertools.product(axis, repeat=inputs)))


@pytest.mark.parametrize(
    ("base", "rounding"), [(None, 0), (2.0, 0), (None, 1), (0.5, 2), (None, 3)]
)
def test_expression_is_the_matrix(base, rounding):
    rng = np.random.default_rng(1)
    X = rng.uniform(-1, 1, (50, 3))
    for depth in range(4):
        fraction = random_fraction(rng, depth, 3, base, rounding)
        with np.errstate(all="ignore"):
            expected = tails(fraction, X)[0]
        finite = np.isfinite(expected)
        assert finite.any()
        np.testing.assert_allclose(
            fraction.expression().evaluate(X)[finite], expected[finite], 1e-9
        )


@pytest.mark.parametrize("base", [None, 2.0])
@pytest.mark.parametrize("inputs", [1, 2, 3])
def test_certificate_agrees_with_dense_sampling(inputs, base):
    rng = np.random.default_rng(inputs)
    points = grid(inputs)
    verdicts = []
    for _ in range(150):
        fraction = random_fraction(rng, rng.integers(1, 6), inputs, base, slope=0.3)
        certificate = poles_of(fraction, inputs)
        signs = np.sign(tails(fraction, points)[1:]).prod(axis=0)
        verdicts.append(certificate.status)
        if certificate.status == NONE:
            assert len(set(signs)) == 1
        elif certificate.status == INSIDE:
            ends = np.outer([1 - 1e-7, 1 + 1e-7], certificate.witness)
            assert np.abs(certificate.witness).max() <= 1
            assert tails(fraction, ends)[1:].prod() <= 0
    assert verdicts.count(NONE) > 25
    assert verdicts.count(INSIDE) > 25
    assert verdicts.count(NONE) + verdicts.count(INSIDE) > 140


def test_a_tail_may_pass_through_zero_but_two_close_poles_are_seen():
    def certify(gap):
        # 1/(x + gap/x) = x/(x² + gap)
        matrix = np.array([[0, 0], [0, 1], [1, -0.3], [0, gap], [1, -0.3]], dtype=float)
        return poles_of(Fraction(matrix, matrix != 0), 1).status

    assert certify(1e-6) == NONE
    assert certify(-1e-10) != NONE


def test_certified_rounded_fractions_have_no_zero_tail():
    rng = np.random.default_rng(0)
    points = grid(2)
    fractions = [random_fraction(rng, 2, 2, rounding=1 + i % 3, slope=0.2) for i in range(120)]
    certified = [f for f in fractions if poles_of(f, 2).status == NONE]
    certified = [f for f in certified if terms(f, points)[1::2].any(axis=1).all()]
    assert len(certified) > 20
    for fraction in certified:
        assert (tails(fraction, points)[1:] != 0).all()


def test_certified_range_holds_every_value():
    rng = np.random.default_rng(2)
    points = grid(2)
    proved = 0
    for _ in range(60):
        fraction = random_fraction(rng, 3, 2, slope=0.2)
        if poles_of(fraction, 2).status == NONE:
            values = tails(fraction, points)[0]
            seen = values[::5000]
            low, high = fraction.native().certified_range(unit_box(2), seen.min(), seen.max())
            assert low <= values.min() <= values.max() <= high
            proved += 1
    assert proved > 15
