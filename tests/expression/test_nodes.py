"""Rewrites of postfix nodes, against the values of what they make."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from cfr._core import Expression
from cfr.expression.nodes import columns_in, renumbered, substituted, subtree_starts
from cfr.expression.parameters import places_after_filling

X = np.random.default_rng(0).uniform(-1, 1, (5, 3))

trees = st.recursive(
    st.sampled_from([[("variable", 0)], [("variable", 1)], [("variable", 2)], [("constant", 2.0)]]),
    lambda parts: st.one_of(
        st.builds(lambda a: [*a, ("sin", 0)], parts),
        st.builds(
            lambda a, b, name: [*a, *b, (name, 0)], parts, parts, st.sampled_from(["sub", "mul"])
        ),
    ),
    max_leaves=8,
)
seeded = settings(max_examples=60, derandomize=True, deadline=None)


@seeded
@given(trees)
def test_each_start_begins_a_whole_subtree(nodes):
    starts = subtree_starts(nodes)
    assert starts[-1] == 0
    for end, start in enumerate(starts):
        assert len(Expression(nodes[start : end + 1])) == end + 1 - start


@seeded
@given(trees, trees)
def test_substitution_is_composition(outer, inner):
    inputs = np.column_stack([X[:, :2], Expression(inner).evaluate(X)])
    filled = Expression(substituted(outer, {2: inner}))
    assert_array_equal(filled.evaluate(X), Expression(outer).evaluate(inputs))
    places = places_after_filling(Expression(outer), filled, inputs=2)
    roots = [inner[-1] if node == ("variable", 2) else node for node in outer]
    assert [filled.nodes[place] for place in places] == roots


@seeded
@given(trees, st.permutations(range(3)))
def test_renumbering_follows_the_columns(nodes, order):
    moved = Expression(renumbered(nodes, dict(enumerate(order))))
    assert_array_equal(moved.evaluate(X), Expression(nodes).evaluate(X[:, order]))
    assert columns_in(moved) == [order[column] for column in columns_in(Expression(nodes))]
