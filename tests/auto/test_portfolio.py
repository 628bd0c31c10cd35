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
