"""Enclosures and certificates, against the values at many points of a box."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from expression_kit import INPUTS, cases, native, postfix, trace

from cfr import _core

NONE, INSIDE, UNKNOWN = "none", "inside", "unknown"


def random_box(rng):
    """Some sides end at a round number, and some have no width."""
    low = rng.uniform(-3, 3, INPUTS)
    low = np.where(rng.random(INPUTS) < 0.3, low.round(), low)
    return low, low + rng.choice([0.0, 0.01, 0.5, 1.0, 2.0, 7.0], INPUTS)


def samples(rng, low, high, count):
    landmarks = [{a, b, *np.clip([-1, 0, 1], a, b)} for a, b in zip(low, high, strict=True)]
    return np.vstack([list(product(*landmarks)), rng.uniform(low, high, (count, INPUTS))])


def test_an_enclosure_holds_every_value():
    safe = []
    for tree, rng in cases(800, largest=16):
        box, expression = random_box(rng), native(tree)
        X = samples(rng, *box, 200)
        low, high = _core.enclose(expression, _core.Box(*box))
        safe.append(not np.isnan(low))
        assert np.isnan(low) == np.isnan(high)
        if safe[-1]:
            # The core's own values, since NumPy's functions may differ in the last place.
            values = expression.evaluate(X)
            assert np.isfinite(trace(postfix(tree), X)).all(), (tree, box)
            assert low <= values.min() <= values.max() <= high, (tree, box)
    assert 0.4 < np.mean(safe) < 0.9


@np.errstate(all="ignore")
def has_trouble(nodes, X, rng):
    """Whether, at these close points, some node is nearly undefined, or huge, or divides by 0."""
    values = trace(nodes, X, lambda kind, exact: exact + rng.normal(0, 1e-5, len(X)))
    divisors = [values[i - 1] for i, (kind, _) in enumerate(nodes) if kind in ("div", "div0")]
    return not (np.abs(values) < 1e5).all() or any(np.abs(d).min() <= np.ptp(d) for d in divisors)


def test_a_certificate_agrees_with_dense_samples():
    verdicts = Counter()
    for tree, rng in cases(500, largest=16):
        (low, high), nodes = random_box(rng), postfix(tree)
        certificate = _core.find_poles(native(tree), None, _core.Box(low, high))
        verdicts[certificate.status] += 1
        if certificate.status == NONE:
            assert np.isfinite(trace(nodes, samples(rng, low, high, 2_000))).all(), (
                tree,
                low,
                high,
            )
        elif certificate.status == INSIDE:
            at, reach = certificate.witness, 1e-6 * (high - low)
            assert ((low <= at) & (at <= high)).all()
            near = samples(rng, np.fmax(low, at - reach), np.fmin(high, at + reach), 50)
            assert has_trouble(nodes, near, rng), (tree, low, high, at)
    assert min(verdicts[NONE], verdicts[INSIDE]) > 5 * verdicts[UNKNOWN]


@pytest.mark.parametrize(("gap", "verdict"), [(0.1, NONE), (-0.1, INSIDE)])
def test_bisection_sees_what_one_enclosure_cannot(gap, verdict):
    expression = native(("div", 1.0, ("add", ("sub", ("mul", 0, 0), 0), 0.25 + gap)))
    box = _core.Box(np.array([-2.0]), np.array([2.0]))
    assert np.isnan(_core.enclose(expression, box)).all()
    assert _core.find_poles(expression, None, box).status == verdict


@pytest.mark.parametrize(
    "tree",
    [
        ("sqrt", ("square", 0)),
        ("sqrt", ("mul", 0, 0)),
    ],
    ids=str,
)
def test_touching_the_edge_of_a_domain_is_no_pole(tree):
    box = _core.Box(np.array([-1.0]), np.array([2.0]))
    assert _core.find_poles(native(tree), None, box).status != INSIDE
