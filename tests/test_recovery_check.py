"""The benchmarks' check for a recovered law must not flatter."""

from pathlib import Path

import pytest

import cfr
from cfr import _core

X, Y, TIMES, PLUS = ("variable", 0), ("variable", 1), ("mul", 0), ("add", 0)


@pytest.mark.parametrize(
    ("nodes", "recovered"),
    [
        ([Y, X, TIMES], True),
        ([("constant", 1.00001), Y, TIMES, X, TIMES], True),
        ([X, Y, TIMES, ("constant", 0.5), X, TIMES, PLUS], False),
        ([X, Y, TIMES, ("constant", 1e-7), X, TIMES, PLUS], False),
        ([("constant", 7), X, TIMES, Y, TIMES], False),
        ([("constant", 0)], False),
        ([X, ("neg", 0), ("log", 0)], False),
    ],
)
def test_only_the_law_itself_passes(nodes, recovered, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    from recovery import Law, is_recovered

    law = Law("product", "x*y", ("x", "y"), (1, 1), (5, 5))
    assert is_recovered(cfr.Model(_core.Expression(nodes), ["x", "y"]), law) == recovered
