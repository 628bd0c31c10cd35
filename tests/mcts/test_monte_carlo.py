import numpy as np
import pytest

import cfr

RNG = np.random.default_rng(0)
X = RNG.uniform(0.2, 2, (100, 2))
Y = np.sin(2 * X[:, 0]) * X[:, 1] + 0.05 * RNG.normal(size=100)
PRESETS = pytest.mark.parametrize("preset", ["default", "classic"])


def fit(x=X, y=Y, **options):
    return cfr.Engine("mcts", **options).fit(x, y)


@pytest.mark.parametrize("nesting", [0, 1])
@pytest.mark.parametrize("law", ["2.0*sin(x0)*cos(x1)", "x0**x1", "3.5*exp(-0.8*x0) + 2.0"])
def test_a_law_is_found_with_its_constants(law, nesting):
    y = eval(law, vars(np) | {"x0": X[:, 0], "x1": X[:, 1]})
    result = fit(y=y, nesting=nesting, iterations=300_000)
    assert result.stop_reason == "exact"
    assert result.model.size <= 10
    wider = {"x0": 2 * X[:, 0], "x1": 2 * X[:, 1]}
    np.testing.assert_allclose(result.model.predict(2 * X), eval(law, vars(np) | wider), atol=1e-8)


@pytest.mark.parametrize(
    "law", ["cos(x0 + x0**2) + exp(x0)", "x0**2/(exp(x0) - 1)", "3*sin(exp(x0))*log(x0 + 1) + 2"]
)
def test_a_plain_law_is_told_from_its_many_close_mimics(law):
    x = np.linspace(0.1, 1, 100)
    model = fit(x, eval(law, vars(np) | {"x0": x}), effort=1).model
    np.testing.assert_allclose(model.predict(3 * x), eval(law, vars(np) | {"x0": 3 * x}), rtol=1e-8)


def test_it_gets_going_where_no_one_term_explains_much():
    x = np.random.default_rng(0).uniform(-3, 3, (1_000, 7))
    y = 10 / (5 + np.square(x).sum(axis=1))
    losses = [fit(x, y, effort=0.2, seed=seed).chosen.loss for seed in range(5)]
    assert np.median(losses) < 0.4 * y.var()


def test_a_product_is_found_whose_factors_explain_nothing_alone():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (1_000, 10))
    y = x[:, 2] * x[:, 5] * x[:, 7] + 0.02 * rng.normal(size=1_000)
    assert all(fit(x, y, effort=0.5, seed=seed).model.used == (2, 5, 7) for seed in range(2))


def test_classic_ends_with_its_effort():
    short, long = (fit(preset="classic", effort=effort) for effort in (1e-3, 1e-2))
    assert short.stop_reason == long.stop_reason == "work"
    assert 5 < long.visited / short.visited < 20


@pytest.mark.parametrize("unit", [1e-20, 1e20])
def test_the_reward_has_no_scale(unit):
    assert fit(y=unit * Y, iterations=5_000).chosen.loss / unit**2 < 0.01


def test_classic_finds_its_own_example_and_stops():
    x = RNG.uniform(-10, 10, 50)
    result = fit(x, x * x + 2, preset="classic", iterations=10**7)
    assert result.stop_reason == "exact"
    assert result.visited < 10**6
    assert result.history[-1].model.predict(x) == pytest.approx(x * x + 2)


def test_classic_keeps_to_its_tokens():
    nodes = {
        node
        for entry in fit(y=100 * Y, preset="classic").front
        for node in entry.model.expression.nodes
    }
    assert {value for name, value in nodes if name == "constant"} <= {0, 1, 2}
    assert {name for name, _ in nodes} <= {
        *["constant", "variable", "add", "sub", "mul", "div", "pow", "cos", "sin", "log"]
    }


@PRESETS
def test_iterations_and_limits_are_kept(preset):
    result = fit(
        preset=preset, iterations=1_234, max_size=9, operators="add,mul,sin", forbid="sin:sin"
    )
    assert (result.visited, result.stop_reason) == (1_234, "complete")
    for entry in result.front:
        assert entry.size <= 9
        assert {name for name, _ in entry.model.expression.nodes} <= {
            "constant",
            "variable",
            "add",
            "mul",
            "sin",
        }


@PRESETS
@pytest.mark.parametrize("options", [{"seed": 2}, {"exploration": 0.01}], ids=str)
def test_option_changes_the_run(preset, options):
    plain, changed = (fit(preset=preset, iterations=4_000, **more) for more in ({}, options))
    assert plain.evaluations != changed.evaluations


def test_classic_goes_on_at_its_memory_limit():
    roomy, cramped = (
        fit(y=100 * Y, preset="classic", iterations=400_000, memory_limit=limit)
        for limit in (1024, 1)
    )
    assert cramped.visited == 400_000
    assert cramped.evaluations != roomy.evaluations
    assert cramped.chosen.loss < np.mean((100 * Y) ** 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"nesting": 1, "preset": "classic"}, "needs the default preset"),
        ({"nesting": 1, "exploration": 1}, "replaces"),
    ],
)
def test_refusals_name_the_cause(options, message):
    with pytest.raises(cfr.InputError, match=message):
        fit(**options)
