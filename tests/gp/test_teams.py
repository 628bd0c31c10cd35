import numpy as np
import pandas as pd
import pytest

import cfr

RNG = np.random.default_rng(0)
X, FRESH = RNG.uniform(-10, 10, (2, 200, 3))
MIXING = RNG.uniform(-10, 10, (200, 3, 3))
ENGINE = cfr.Engine("gp", generations=200)


def planted(x):
    a, b, c = x.T
    return np.column_stack([a * b + 2, c * c - 3 * a, a * b * c])


def mixed(mixing, outputs):
    return (mixing @ outputs[:, :, None])[:, :, 0]


def assert_is_planted(result):
    assert result.stop_reason == "exact"
    np.testing.assert_allclose(result.team.predict(FRESH), planted(FRESH), atol=1e-7)


@pytest.mark.parametrize(
    "mixing",
    [MIXING, MIXING[0], RNG.normal(size=(200, 5, 3)), RNG.normal(size=(200, 2, 3))],
    ids=["one for each row", "shared", "tall", "not invertible"],
)
def test_planted_team_is_found_exactly(mixing):
    assert_is_planted(ENGINE.fit_team(X, 3, mixing=mixing, target=mixed(mixing, planted(X))))


@pytest.mark.parametrize("offset", [0, -100])
def test_error_function_gets_all_outputs_at_once(offset):
    target = mixed(MIXING, planted(X))

    def error(outputs):
        assert outputs.shape == (200, 3)
        return np.abs(target - mixed(MIXING, outputs)).sum(axis=1) + offset

    result = ENGINE.fit_team(X, 3, error=error)
    np.testing.assert_allclose(result.team.predict(FRESH), planted(FRESH), atol=1e-6)
    assert result.error == pytest.approx(error(result.team.predict(X)).mean(), abs=1e-12)


def test_error_function_s_exception_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        ENGINE.fit_team(X, 2, error=lambda outputs: 1 / 0)


def test_multi_output_team_is_named_saved_and_exported(tmp_path):
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    result = ENGINE.fit_team(frame, 3, target=pd.DataFrame(planted(X), columns=["u", "v", "w"]))
    assert_is_planted(result)
    assert str(result.team).splitlines()[::2] == ["u = a*b + 2.0", "w = a*b*c"]
    assert result.team.formula("latex")[2] == result.models[2].formula("latex")
    assert result.team.to_sympy().shape == (3, 1)
    result.team.save(tmp_path / "team.json")
    assert cfr.load(tmp_path / "team.json") == result.team


def test_noisy_team_reports_its_error_and_ignores_the_thread_count():
    target = mixed(MIXING, planted(X)) + RNG.normal(size=(200, 3))
    one, two = (
        cfr.Engine("gp", generations=6, threads=n).fit_team(X, 3, mixing=MIXING, target=target)
        for n in (1, 2)
    )
    assert one.team == two.team
    errors = np.abs(target - mixed(MIXING, one.team.predict(X))).sum(axis=1)
    assert one.error == pytest.approx(errors.mean())
    assert one.error < 3


def test_a_member_that_the_mixing_ignores_stays_a_constant():
    result = ENGINE.fit_team(X, 2, mixing=[[2.0, 0.0]], target=4 * X[:, 0])
    assert result.team.formula() == ["2.0*x0", "0.0"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"size": 3}, "either a target"),
        ({"size": 3, "target": X, "error": np.sum}, "either a target"),
        ({"size": 0, "target": X}, "size must be a whole number from 1"),
        ({"size": 2, "target": X}, "need mixing of shape"),
        ({"size": 3, "target": X[:5]}, "one row for each"),
        ({"size": 3, "target": X, "mixing": MIXING * np.nan}, r"mixing\[0, 0, 0\] is nan"),
        ({"size": 3, "error": np.sum}, "one number for each of the 200 rows"),
    ],
)
def test_refusals_name_the_cause(arguments, message):
    with pytest.raises(cfr.InputError, match=message):
        ENGINE.fit_team(X, **arguments)


def test_teams_are_for_gp():
    with pytest.raises(cfr.InputError, match='method="gp"'):
        cfr.Engine().fit_team(X, 3, target=X)
