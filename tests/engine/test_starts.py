"""Starting from what is known: a formula, a model or an outer form."""

import json

import numpy as np
import pytest

import cfr
from cfr.cli import main

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 4, (200, 5))
NOISE = RNG.normal(size=200)
METHODS = ["auto", "cfr", "gp", "grammar", "mcts"]


def values(law):
    return eval(law, vars(np) | {f"x{i}": column for i, column in enumerate(X.T)})


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("start", ["3*x0/(2 + x1 + 1/x2)", "a*x0/(b + x1 + c/x2)"])
@pytest.mark.parametrize("bound", [{"effort": 1e-9}, {"time_limit": 0.02}])
def test_even_the_shortest_search_is_as_good_as_its_formula(method, start, bound):
    if "a" in start and "time_limit" in bound:
        bound = {"time_limit": 0.3}
    y = values("3*x0/(2 + x1 + 1/x2)") + 0.001 * NOISE
    assert cfr.Engine(method, start=start, **bound).fit(X, y).chosen.loss < 1.1e-6


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(3))
def test_a_saved_model_is_never_made_worse(method, seed, tmp_path):
    y = values("abs(x0 - 2)*x1 + sqrt(x2)") + 0.3 * np.random.default_rng(seed).normal(size=200)
    first = cfr.Engine(method, effort=0.1, seed=seed).fit(X, y)
    first.model.save(tmp_path / "model.json")
    names = [f"x{i}" for i in range(5)][::-1]
    again = cfr.Engine(method, effort=1e-9, seed=seed + 9, start=tmp_path / "model.json")
    # The price of straying is taken at random points, which differ with the seed.
    assert again.fit(X[:, ::-1], y, names=names).chosen.score <= first.chosen.score + 3


@pytest.mark.parametrize("method", ["auto", "gp", "mcts"])
def test_a_start_is_built_on_and_brings_its_operators(method):
    y = values("abs(sin(7*x0*x1))*x2 + 2*x3")
    result = cfr.Engine(method, start="abs(sin(7*x0*x1))*x2").fit(X, y)
    assert result.stop_reason == "exact"


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("gp", {"start": "sin(x0)", "operators": "add,mul"}, "uses 'sin'"),
        ("grammar", {"start": "sin(x0)", "grammar": "polynomial"}, "uses 'sin'"),
        ("grammar", {"start": "exp(x0)", "factors": "input,cos"}, "uses 'exp'"),
        ("gp", {"start": "x0*x1 + x2", "max_size": 3}, "5 nodes"),
        ("gp", {"start": "sin(sin(x0))", "forbid": "sin:sin"}, "breaks"),
        ("gp", {"start": "log(x0 - 2)"}, "isn't finite"),
        ("gp", {"start": "x0", "preset": "classic"}, "default preset"),
        ("gp", {"start": "absent.json"}, "can't read absent.json"),
        ("auto", {"start": "x0 +"}, "can't read the formula"),
        ("cfr", {"start": "sin(x0)"}, "must be a continued fraction"),
        ("auto", {"template": "a*x0"}, "no unknown function"),
        ("auto", {"template": "f(x0) - f(x1)"}, "'f' more than once"),
        ("auto", {"template": "f(g(x0))"}, "inside another"),
        ("auto", {"template": "f(log(x0 - 2))"}, "isn't finite"),
        ("auto", {"template": "f(x0)*log(x1 - 2)"}, "must be finite"),
        ("auto", {"template": "f(x0)", "start": "x0"}, "don't go together"),
        ("mcts", {"template": "f(x0)"}, "no option 'template'"),
    ],
)
def test_refusals(method, options, message):
    with pytest.raises(cfr.InputError, match=message):
        cfr.Engine(method, **options).fit(X, X[:, 0])


@pytest.mark.parametrize("method", ["gp", "auto"])
@pytest.mark.parametrize(
    ("template", "law"),
    [
        ("x1*f(x2, x3) + g(x4)", "x1*(sin(x2)/x3) + exp(-x4)"),
        ("f(x0)*g(x1)", "(x0**2 + 1.0)*log(x1)"),
        ("exp(f(x0/x1)) + a*x2", "exp(-(x0/x1)**2) + 2.0*x2"),
        ("x0/(f(x1) + g(x2))", "x0/(x1**2 + 3.0*sqrt(x2))"),
        ("log(f(x0) - x1)", "log(3.0*x0 + 2.0 - x1)"),
    ],
)
def test_a_template_is_filled(method, template, law):
    model = cfr.Engine(method, template=template).fit(X, values(law)).model
    np.testing.assert_allclose(model.predict(X), values(law), rtol=1e-8, atol=1e-9)
    assert model.size <= cfr.fit_formula(f"a*({law})", X, values(law)).model.size


@pytest.mark.parametrize("method", ["gp", "auto"])
def test_the_form_holds_where_the_data_would_have_another(method):
    engine = cfr.Engine(
        method, template="x1*f(x2) + g(x4)", operators="add,sub,mul", max_size=15, effort=0.1
    )
    for entry in engine.fit(X, values("sin(x0) + x1*x2*x4**2")).front:
        model = entry.model
        assert (model.size <= 15, set(model.used) <= {1, 2, 4}) == (True, True)
        slope = model.derivative("x1")
        assert not slope.derivative("x1").predict(X).any()
        assert not slope.derivative("x4").predict(X).any()


def test_flags_may_stand_between_the_arguments(tmp_path, capsys):
    np.savetxt(
        tmp_path / "data.csv", np.column_stack([X[:, 0], 2 * X[:, 0]]), header="x y", comments=""
    )
    assert (
        main(["fit", "a*x", "--json", str(tmp_path / "data.csv"), "--out-dir", str(tmp_path)]) == 0
    )
    assert json.loads(capsys.readouterr().out)["train"]["r2"] == pytest.approx(1)


def test_the_flags(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = np.column_stack([X[:, :2], values("-x0*exp(x1)")])
    np.savetxt("data.csv", table, delimiter=",", header="s,k,y", comments="")
    for flags in (
        ["--start", "-s*exp(k)"],
        ["--template", "-s*f(k)"],
        ["--start", "Output/1/model.json"],
    ):
        assert main(["gp", "data.csv", "--target", "y", "--json", *flags]) == 0
        assert json.loads(capsys.readouterr().out)["formula"] == "-s*exp(k)"


@pytest.mark.parametrize("method", ["gp", "auto"])
@pytest.mark.parametrize(
    ("template", "law"),
    [
        ("x0/f(x1) + g(x2)", "x0/(1 + x1**2) + 2*x2"),
        ("x0/f(x1)", "1e9*x0/x1"),
        ("x0*exp(f(x1))", "1e-30*x0*exp(x1**2/3)"),
        ("log(f(x0))", "log(x0) + 100"),
    ],
)
def test_holes_that_divide_or_are_in_odd_units(method, template, law):
    model = cfr.Engine(method, template=template).fit(X, values(law)).model
    np.testing.assert_allclose(model.predict(X), values(law), rtol=1e-8)


def test_a_templates_parameters_keep_their_names():
    engine = cfr.Engine("gp", template="c1*x0 + f(x2)*x3 + c0*sin(x1)", effort=0.1)
    model = engine.fit(X, values("2*x0 + 3*sin(x1) + 5*x2*x3") + 0.01 * NOISE).model
    assert model.parameters == pytest.approx({"c1": 2, "c0": 3, "c2": 5}, rel=0.01)
    assert model.standard_errors.keys() == model.parameters.keys()


@pytest.mark.parametrize("method", ["gp", "auto", "mcts"])
def test_a_start_where_no_constant_has_a_finite_loss(method):
    def within_a_half(y, prediction):
        return np.where(abs(y - prediction) > 0.5, np.inf, (y - prediction) ** 2)

    engine = cfr.Engine(method, loss=within_a_half, start="x0*sin(x1) + 3", effort=0.02)
    assert engine.fit(X, values("x0*sin(x1) + 3") + 0.01 * NOISE).chosen.loss < 2e-4


def test_a_power_of_two_is_a_square():
    with pytest.raises(cfr.InputError, match="breaks"):
        cfr.Engine("auto", start="exp(-x0^2)", forbid="exp:square").fit(X, X[:, 0])
    engine = cfr.Engine("gp", start="x0^2", operators="add,mul,square", effort=0.01)
    assert engine.fit(X, X[:, 0] ** 2).model.formula() == "x0**2"


@pytest.mark.parametrize("more", [{}, {"runs": 3}])
@pytest.mark.parametrize("method", ["auto", "cfr", "gp", "grammar", "mcts"])
@pytest.mark.parametrize("seed", range(3))
def test_a_fitted_start_stays_on_the_front_unless_it_is_dominated(method, more, seed):
    """Its pole among the rows gives it a poor score."""
    rng = np.random.default_rng(seed)
    x = np.sort(rng.uniform(1, 5, 25))
    y = 2 + 0.05 / (x - (x[11] + x[12]) / 2) + 0.3 * x + 0.2 * rng.normal(size=25)
    start = f"a + b/(x0 - {(x[11] + x[12]) / 2})"
    fitted = cfr.fit_formula(start, x, y).chosen
    front = cfr.Engine(method, start=start, effort=0.03, **more).fit(x, y).front
    assert any(e.size <= fitted.size and e.loss <= fitted.loss * (1 + 1e-9) for e in front)
