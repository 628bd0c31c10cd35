"""The canonical form keeps a formula's values, and its hash tells structures apart."""

from itertools import permutations, product

import numpy as np
import pytest
from expression_kit import (
    assert_within,
    cases,
    constants,
    native,
    postfix,
    random_rows,
    reference,
    trace,
    with_constants,
)

from cfr import _core


def simplified(nodes):
    expression, shape = _core.simplify(_core.Expression(nodes))
    return expression.nodes, shape


def defined_cases(count, **options):
    """Those that are finite at every node on some row, with their rows."""
    for tree, rng in cases(count, **options):
        X = random_rows(rng, 30)
        if np.isfinite(trace(postfix(tree), X)).all(axis=0).any():
            yield tree, X, rng


def reordered(tree, rng):
    if not isinstance(tree, tuple):
        return tree
    operands = [reordered(operand, rng) for operand in tree[1:]]
    return (tree[0], *operands[:: rng.choice([1, -1]) if tree[0] in ("add", "mul") else 1])


def test_the_value_stays_wherever_the_original_is_defined():
    judged = []
    for tree, X, _ in defined_cases(500):
        values, slack = reference(postfix(tree), X)
        found = trace(simplified(postfix(tree))[0], X)[-1]
        slack = 100 * slack + 1e-12 * (1 + np.abs(values))
        judged.append(assert_within(found, values, slack, tree, X))
    assert np.mean(judged) > 0.5


def test_a_second_pass_keeps_the_shape():
    for tree, _, _ in defined_cases(800):
        once, shape = _core.simplify(_core.Expression(postfix(tree)))
        twice, again = _core.simplify(once)
        assert again == shape, tree
        assert [kind for kind, _ in twice.nodes] == [kind for kind, _ in once.nodes], tree


def test_a_phase_of_an_eighth_turn_has_one_form():
    once, shape = simplified(postfix(("sin", ("add", 0, np.pi / 4))))
    assert simplified(once)[1] == shape


@pytest.mark.parametrize(
    ("tree", "exponent"),
    [
        (("mul", 0, ("pow", 0, 0.7)), 1.7),
        (("div", ("pow", 0, 0.7), ("pow", 0, 0.45)), 0.25),
        (("square", ("pow", 0, 0.7)), 1.4),
        (("mul", ("sqrt", 0), ("pow", 0, 0.25)), 0.75),
    ],
)
def test_powers_of_one_base_are_merged(tree, exponent):
    assert simplified(postfix(tree))[0] == postfix(("pow", 0, pytest.approx(exponent)))


def test_the_order_of_operands_does_not_matter():
    for tree, _, rng in defined_cases(800):
        other = reordered(tree, rng)
        assert simplified(postfix(other)) == simplified(postfix(tree)), (tree, other)


def test_the_hash_ignores_the_values_of_constants():
    changed = 0
    for tree, _, rng in defined_cases(800, special=0):
        nodes = postfix(tree)
        # A small change, since a sign, a quarter turn of phase or a rounded value is structure.
        values = [value * rng.uniform(1, 1 + 1e-6) for value in constants(nodes)]
        (first, shape), (second, other) = map(simplified, (nodes, with_constants(nodes, values)))
        assert shape == other, tree
        changed += first != second
    assert changed > 200


def test_the_hash_ignores_scales_and_signs_of_terms():
    def shape(a, b, c):
        tree = ("add", ("mul", a, ("exp", ("mul", b, 0))), ("div", 1, ("add", 2, c)))
        return _core.simplify(native(tree))[1]

    assert len({shape(*values) for values in product([-7.5, 0.01, 300.0], repeat=3)}) == 1


def test_the_hash_of_a_ratio_of_like_factors_ignores_their_constants():
    ratios = [("div", ("add", 0, a), ("add", 0, 0.5)) for a in map(float, range(1, 20))]
    assert len({_core.simplify(native(tree))[1] for tree in ratios}) == 1


def test_one_hash_is_one_structure():
    parts = {}
    for tree, _, _ in defined_cases(2_000, largest=10):
        nodes, shape = simplified(postfix(tree))
        # Coefficients, signs and whole powers come and go in print. Inputs and functions don't.
        spelling = ("constant", "neg", "add", "sub", "mul", "div", "square", "pow")
        found = sorted(node for node in nodes if node[0] not in spelling)
        assert parts.setdefault(shape, (found, tree))[0] == found, (tree, parts[shape][1])
    assert len(parts) > 500


def test_different_arrangements_of_the_same_parts_have_different_hashes():
    functions = ["sin", "tanh", "atan", "floor"]
    trees = [
        (outer, (f, (inner, a, (g, b))), c)
        for outer, inner in product(["add", "mul", "div", "div0", "pow"], repeat=2)
        for f, g in product(functions, repeat=2)
        for a, b, c in permutations(range(3))
    ]
    assert len({_core.simplify(native(tree))[1] for tree in trees}) == len(trees)
