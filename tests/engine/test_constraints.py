"""Limits hold for every formula of the front, after its constants are fitted and tidied."""

import numpy as np
import pytest
from engine_kit import brief

import cfr
from cfr import _core

RNG = np.random.default_rng(0)
X = RNG.uniform(0.5, 3, (100, 3))
A, B, C = X.T
Y = np.sin(np.sin(2 * A) * B) + np.exp(-C) + 0.05 * RNG.normal(size=100)
# Exact laws tempt the tidying to write a square, a root, a power or a quotient.
TARGETS = [Y, A * A * B, np.sqrt(A * B), A**3, A / B / C, -A * B]
TREES = pytest.mark.parametrize("method", ["auto", "gp", "mcts", "classic gp", "classic mcts"])


def subtrees(model):
    """Each node's operator, the operators below it, and its height."""
    stack = []
    for name, _ in model.expression.nodes:
        below = [stack.pop() for _ in range(_core.OPERATORS[name])]
        inside = set().union(*({n} | rest for n, rest, _ in below))
        stack.append((name, inside, max((height + 1 for *_, height in below), default=0)))
        yield stack[-1]


def nodes_of(engine, targets=TARGETS):
    """The subtrees of all models of all fronts."""
    return [node for y in targets for e in engine.fit(X, y).front for node in subtrees(e.model)]


def operators_of(engine):
    return {name for name, *_ in nodes_of(engine)} - {"constant", "variable"}


@TREES
@pytest.mark.parametrize(
    "operators", ["add,mul", "+,-,*,/", "add,mul,sen", "sub,div,exp", "add,mul,pow,abs,atan,asin"]
)
def test_only_the_chosen_operators_are_printed(method, operators):
    engine = brief(method, operators=operators)
    allowed = set(engine.settings.operators)
    allowed |= {"neg"} if "sub" in allowed else set()
    assert set() < operators_of(engine) <= allowed


@pytest.mark.parametrize(
    ("options", "functions"),
    [
        ({"grammar": "polynomial"}, set()),
        ({"factors": "input,exp"}, {"exp"}),
        ({"factors": "cos,inverse"}, {"cos", "div"}),
    ],
    ids=["polynomial", "exp", "cos and inverse"],
)
def test_only_the_chosen_factors_are_printed(options, functions):
    arithmetic = {"add", "sub", "neg", "mul", "square"}
    assert operators_of(brief("grammar", **options)) - arithmetic == functions


@pytest.mark.parametrize("method", ["auto", "gp", "grammar", "mcts", "classic gp", "classic mcts"])
@pytest.mark.parametrize("size", [1, 4, 6])
def test_the_size_limit_holds(method, size):
    engine = brief(method, **{"max_length" if method == "grammar" else "max_size": size})
    assert max(entry.size for y in TARGETS[:3] for entry in engine.fit(X, y).front) <= size


@TREES
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_the_depth_limit_holds(method, depth):
    assert max(height for *_, height in nodes_of(brief(method, max_depth=depth))) == depth


@TREES
@pytest.mark.parametrize(
    ("outer", "inner", "y"),
    [("sin", "sin", np.sin(np.sin(A))), ("mul", "add", A * (B + C)), ("sin", "mul", np.sin(A * B))],
    ids=["sin:sin", "mul:add", "sin:mul"],
)
def test_a_forbidden_nesting_is_kept_out(method, outer, inner, y):
    def nests(**options):
        engines = (brief(method, operators="add,mul,sin", seed=seed, **options) for seed in (1, 13))
        nodes = [node for engine in engines for node in nodes_of(engine, [y, Y])]
        return any(name == outer and inner in inside for name, inside, _ in nodes)

    assert nests()
    assert not nests(forbid=f"{outer}:{inner}")


@pytest.mark.parametrize("method", ["auto", "gp"])
def test_the_depth_limit_holds_for_a_filled_template(method):
    def depth(**options):
        engine = brief(method, template="x1*f(x0) + g(x0, x2)", **options)
        return max(height for *_, height in nodes_of(engine, [Y]))

    assert depth(max_depth=4) <= 4 < depth()


def test_classic_gp_keeps_its_default_depth():
    assert max(height for *_, height in nodes_of(brief("classic gp", generations=60), [Y])) <= 7


@pytest.mark.parametrize("method", ["auto", "gp", "mcts"])
@pytest.mark.parametrize(
    ("law", "depth"),
    [("x0*x1", 1), ("2.0*x0", 1), ("sin(x0)", 1), ("x0*x1 + x2", 2), ("x0*x1/x2", 2)],
)
def test_a_law_that_just_fits_the_depth_limit_is_found(method, law, depth):
    y = eval(law, {"sin": np.sin, "x0": A, "x1": B, "x2": C})
    model = brief(method, max_depth=depth, effort=0.25).fit(X, y).model
    np.testing.assert_allclose(model.predict(X), y, rtol=1e-10)


@pytest.mark.parametrize(
    ("fit", "cause"),
    [
        (lambda X: cfr.Engine("gp", population=10**6, breadth=2), "at most 1,000,000"),
        (lambda X: cfr.Engine("gp").fit_team(X, 301, target=X), "from 1 to 300"),
        (lambda X: cfr.Engine(preset="classic", depth=100).fit(X, X[:, 0]), "limit is 10,000"),
    ],
)
def test_sizes_past_a_limit_are_refused(fit, cause):
    with pytest.raises(cfr.InputError, match=cause):
        fit(np.random.default_rng(0).normal(size=(5, 50)))


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("gp", {"population": 10**6}),
        ("gp", {"population": 10**6, "preset": "classic"}),
        ("auto", {"breadth": 1_000, "threads": 4_096}),
        ("cfr", {"breadth": 1_000, "depth": 100, "init": "random"}),
        ("cfr", {"breadth": 1_000, "init": "linreg"}),
    ],
)
def test_the_largest_sizes_end_by_the_time_limit_in_their_first_steps(method, options):
    X = np.random.default_rng(0).uniform(1, 2, (2_000, 20))
    result = cfr.Engine(method, time_limit=0.05, **options).fit(X, np.abs(X[:, 0] - X[:, 1]))
    assert (result.stop_reason, result.steps) == ("time", 1)
