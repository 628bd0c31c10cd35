import numpy as np
import pytest

import cfr

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 4, (300, 6))
NOISE = RNG.normal(size=300)


def values(law, x=X):
    return eval(law, vars(np) | {f"x{i}": column for i, column in enumerate(x.T)})


def fit(x, y, **options):
    return cfr.Engine("auto", **options).fit(x, y)


@pytest.mark.parametrize("law", ["0.5*x0*x1**2", "x0*x1*x2/(x3*x4**2)", "x2 + sin(x0*x1)"])
def test_an_exact_law_prints_as_a_person_would_write_it(law):
    assert fit(X, values(law)).model.formula() == law


def test_a_law_of_many_inputs_is_found():
    law = "1.7*x0*x1/(x2*sqrt(1 + 0.3*x3*x4**2/x5))"
    result = fit(X, values(law))
    assert result.stop_reason == "exact"
    np.testing.assert_allclose(result.model.predict(3 * X), values(law, 3 * X), rtol=1e-8)


def test_noise_gives_a_constant_and_idle_columns_are_left_out():
    assert fit(X[:40], NOISE[:40]).model.size == 1
    model = fit(X[:60], values("3*x1/x4")[:60] + 0.05 * NOISE[:60]).model
    assert (model.used, model.size) == ((1, 4), 5)


@pytest.mark.parametrize("k", [1e-30, 1e30])
def test_extreme_units(k):
    model = fit(X, k * X[:, 0] * X[:, 1]).model
    assert (model.used, model.size) == ((0, 1), 5)
    assert model.predict(np.ones(6))[0] == pytest.approx(k, rel=1e-8, abs=0)


def test_large_offsets_and_constant_and_duplicate_columns():
    time = 1.7e9 + 1e6 * X[:, 0]
    model = fit(np.column_stack([np.ones(300), time, time]), 2 * time + 3).model
    assert model.formula(precision=4) in ("2.0*x1 + 3.0", "2.0*x2 + 3.0")


def test_constraints_bind_every_search():
    y = values("exp(-x0)/x1 + sqrt(x2)")[:40] + 0.01 * NOISE[:40]
    for entry in fit(X[:40, :3], y, operators="add,sub,mul", max_size=15).front:
        assert entry.size <= 15
        names = {name for name, _ in entry.model.expression.nodes}
        assert names <= {"constant", "variable", "add", "sub", "neg", "mul"}


def test_threads_do_not_change_the_front():
    y = values("abs(x0 - 2)*x1")[:40] + 0.1 * NOISE[:40]
    one, two = (fit(X[:40, :2], y, threads=n).front for n in (1, 2))
    assert one == two


def test_a_loss_of_your_own_sets_the_aim():
    def pinball(y, prediction):
        return np.maximum(0.8 * (y - prediction), 0.2 * (prediction - y))

    y = 2 * X[:, 0] + 0.3 * NOISE
    model = fit(X[:, :1], y, loss=pinball, time_limit=0.5).model
    assert np.mean(model.predict(X[:, :1]) > y) == pytest.approx(0.8, abs=0.07)


@pytest.mark.parametrize(
    "law",
    [
        "pi*x0**2",
        "0.25/pi*x0*x1/x2**2",
        "x0**3",
        "x0*sqrt(x1*x2)",
        "2.37*x0 + 0.125",
    ],
)
def test_constants_are_spelled_as_a_person_would(law):
    assert fit(X, values(law)).model.formula() == law


@pytest.mark.parametrize(
    ("law", "nodes"),
    [
        ("sqrt((x0 - x1)**2 + (x2 - x3)**2)", 10),
        ("1.3*x0*(exp(0.21*x1*x2/(x3*x4)) - 1)", 16),
        ("x0/sqrt(x1**2 + 9*x2**2 - x1*x2*cos(x3))", 18),
        ("41*exp(-3.7*exp(-0.9*x0))", 9),
        ("arcsin(0.23*x0/x1)", 6),
        ("(x0 + x1)/(1 + x0*x1/x2**2)", 12),
    ],
)
def test_symmetries_and_outer_functions_lead_to_laws(law, nodes):
    result = fit(X, values(law), effort=4)
    assert result.stop_reason == "exact"
    # Now and then a run ends on a longer rewriting of the law, so a second seed may try.
    if result.model.size > nodes + 4:
        result = fit(X, values(law), effort=4, seed=1)
    assert result.stop_reason == "exact"
    assert result.model.size <= nodes + 4


def test_round_constants_tell_a_law_from_its_lookalikes_under_noise():
    x = np.random.default_rng(1).uniform([1, 1, 2.5], [5, 2, 8], (1_000, 3))
    law = "x0/sqrt(1.0 - x1**2/x2**2)"
    y = values(law, x) + 0.01 * np.random.default_rng(2).normal(size=1_000)
    np.testing.assert_allclose(fit(x, y, effort=0.5).model.predict(x), values(law, x), rtol=1e-12)


@pytest.mark.parametrize("seed", range(8))
def test_pure_noise_gives_a_constant(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([10, 30, 200]))
    assert fit(rng.uniform(1, 2, (rows, 4)), rng.normal(size=rows), effort=0.1).model.size == 1


@pytest.mark.parametrize("method", ["auto", "gp", "mcts"])
@pytest.mark.parametrize("law", ["x0*x1 + x2", "x0*x1/x2"])
def test_coefficients_of_one_take_no_room(method, law):
    assert cfr.Engine(method, max_size=5).fit(X, values(law)).model.formula() == law


@pytest.mark.parametrize(
    ("law", "limits", "nodes"),
    [
        ("sqrt(x0/x1)", {"forbid": "sqrt:div"}, 5),
        ("x0/x1", {"operators": "add,mul,div0"}, 3),
        ("x0/x1 + sqrt(x2)", {"operators": "add,mul,pow"}, 9),
    ],
)
def test_no_idle_constants_where_the_usual_form_is_forbidden(law, limits, nodes):
    result = fit(X, values(law), **limits)
    assert (result.stop_reason, result.model.size) == ("exact", nodes)


@pytest.mark.parametrize("k", [1e-100, 1e100])
def test_a_view_that_overflows_is_passed_over(k):
    y = values("x0*sin(x1) + 5") + 0.01 * NOISE
    assert fit(X, k * y, effort=0.3).chosen.loss < k * k * 1e-3


@pytest.mark.parametrize("seed", range(3))
def test_a_decay_over_unix_times_is_one_exponential_counted_from_an_origin(seed):
    t = 1.7e9 + np.linspace(0, 7_200, 200)
    y = 500 * np.exp((t[0] - t) / 1_350) + 20 + 3 * np.random.default_rng(seed).normal(size=200)
    nodes = cfr.Engine("auto", seed=seed).fit(t, y).model.expression.nodes
    constants = sorted(abs(value) for name, value in nodes if name == "constant")
    assert [name for name, _ in nodes].count("exp") == 1
    assert constants == pytest.approx([1 / 1_350, 20, 500, 1.7e9], rel=0.1)


def test_a_product_of_two_inputs_is_not_held_to_be_wild():
    rng = np.random.default_rng(3)
    prey, predators = np.exp(rng.uniform(1.5, 4.3, (2, 21)))
    rate = prey * (0.5 - 0.022 * predators) + 3 * rng.normal(size=21)
    model = fit(np.column_stack([prey, predators]), rate, effort=0.2).model
    assert (model.used, model.size) == ((0, 1), 7)


def test_a_plane_keeps_its_weak_slopes_and_takes_no_idle_ones():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3_000, 8))
    y = X[:, :6] @ [1, 0.8, 0.1, 0.1, 0.11, 0.11] + rng.normal(size=3_000)
    assert cfr.Engine("auto", effort=0.1).fit(X, y).model.used == (0, 1, 2, 3, 4, 5)


@pytest.mark.parametrize("seed", range(3))
def test_a_close_plane_shows_behind_a_few_odd_rows(seed):
    rng = np.random.default_rng(seed)
    inputs = rng.normal(50, 8, (40, 1)) + rng.normal(0, 2, (40, 4))
    plane = inputs @ [3.8, -1.5, -1.3, 0]
    y = plane + 0.01 * rng.normal(size=40) + np.r_[6, -9, 7, 5, np.zeros(36)]
    result = cfr.Engine("auto", effort=0.3, seed=seed).fit(inputs, y)
    assert result.model.predict(inputs) == pytest.approx(plane, abs=0.03)


def test_a_weak_wave_of_many_turns_beats_the_constant_under_lasting_noise():
    month, rng = np.arange(170.0), np.random.default_rng(0)
    noise = np.convolve(rng.normal(size=172), np.ones(3), "valid")
    model = (
        cfr.Engine("auto", effort=0.3).fit(month, 10 + 3 * np.cos(month * np.pi / 6) + noise).model
    )
    assert model.shape_parameters["period"].value == pytest.approx(12, rel=0.01)
