"""Each objective against NumPy, and as the aim of each search."""

import numpy as np
import pytest
import scipy.optimize
import scipy.stats

import cfr
from cfr import _core
from cfr.data import as_dataset
from cfr.data.scores import finds_noise, objective_value

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 4, (121, 2))
TRUTH = 10 * X[:, 0] / (1 + X[:, 1])
Y = TRUTH + 0.3 * RNG.normal(size=121)
DY = RNG.uniform(0.2, 0.5, 121)
SEARCHES = [
    {"generations": 15},
    {"method": "gp", "generations": 12},
    {"method": "grammar", "beam_width": 3},
    {"method": "mcts", "iterations": 2_000},
]
CLASSIC = {"preset": "classic", "generations": 15, "depth": 1}


def aic(rss, n, k):
    return n * np.log(rss / n) + 2 * k + (2 * k * (k + 1) / (n - k - 1) if n / k < 40 else 0)


def reference(name, f, y, dy, parameters=4):
    e, nonzero = y - f, y != 0
    return {
        "mse": lambda: np.mean(e**2),
        "nmse": lambda: np.mean(e**2) / np.var(y, ddof=1),
        "cw": lambda: np.mean((e / dy) ** 2),
        "cwy": lambda: np.mean((e * y / dy) ** 2),
        "abserr": lambda: np.abs(e).sum(),
        "mwe": lambda: np.abs(e).mean(),
        "mre": lambda: np.abs(e[nonzero] / y[nonzero]).mean(),
        "mwrae": lambda: np.abs(e[nonzero] / y[nonzero]).mean(),
        "uwae": lambda: np.sum(np.abs(y) / dy * np.abs(e)),
        "mase": lambda: np.abs(e).mean() / np.abs(np.diff(y)).mean(),
        "med.ae": lambda: np.median(np.abs(e)),
        "med.err": lambda: np.median(e),
        "pearson": lambda: 1 - np.corrcoef(f, y)[0, 1],
        "theil": lambda: scipy.stats.theilslopes(f, y).slope,
        "emc": lambda: np.sum(f * y) / np.sum(np.abs(f * y)),
        "ub": lambda: np.mean((1 + np.abs(e)) ** np.where(f < y, 8, 1)),
        "lb": lambda: np.mean((1 + np.abs(e)) ** np.where(f > y, 8, 1)),
        "aic": lambda: aic(np.sum(e**2), len(y), parameters),
    }[name]()


@pytest.mark.parametrize("rows", [30, 201])
@pytest.mark.parametrize("name", [name for name in _core.OBJECTIVES if not finds_noise(name)])
def test_value_matches_numpy(name, rows):
    rng = np.random.default_rng(rows)
    y = np.round(rng.normal(size=rows), 1)  # With ties and zeros
    f, dy = y + rng.normal(size=rows), rng.uniform(1, 2, rows)
    found = objective_value(name, f, as_dataset(f, y, dy=dy), parameters=4)
    assert found == pytest.approx(reference(name, f, y, dy), rel=1e-12)


@pytest.mark.parametrize(
    "name",
    ["mse", "cw", "cwy", "abserr", "mre", "uwae", "med.ae", "med.err", "pearson", "emc", "ub"],
)
def test_whole_weights_act_as_repeated_rows(name):
    weights = np.random.default_rng(1).integers(0, 4, len(Y))
    repeated = [np.repeat(column, weights) for column in (TRUTH - 6, Y - 6, DY)]
    found = objective_value(name, TRUTH - 6, as_dataset(X, Y - 6, weights=weights, dy=DY))
    assert found == pytest.approx(reference(name, *repeated), rel=1e-12)


def test_mwe_is_the_plain_mean_of_weighted_errors():
    found = objective_value("mwe", TRUTH, as_dataset(X, Y, weights=DY))
    assert found == pytest.approx(np.mean(DY * np.abs(Y - TRUTH)))


@pytest.mark.parametrize(
    ("name", "search"),
    [
        (name, search)
        for name in _core.OBJECTIVES
        for search in (SEARCHES if finds_noise(name) else [*SEARCHES, CLASSIC])
    ],
    ids=str,
)
def test_every_objective_gives_a_sensible_fit(name, search):
    dy = None if name == "relative" else DY
    prediction = cfr.Engine(objective=name, **search).fit(X, Y, dy=dy).model.predict(X)
    one_sided = name in ("ub", "lb")
    assert np.mean((prediction - TRUTH) ** 2) < (0.1 if one_sided else 0.02) * Y.var()
    if one_sided:
        assert np.mean(prediction > Y if name == "ub" else prediction < Y) > 0.8


@pytest.mark.parametrize("search", SEARCHES, ids=str)
@pytest.mark.parametrize(("name", "aim"), [("med.err", 0), ("theil", 1)])
def test_aims_are_reached(name, aim, search):
    y = TRUTH + np.random.default_rng(2).exponential(1.5, len(Y))
    fits = (cfr.Engine(objective=o, seed=1, **search).fit(X, y) for o in (name, "mse"))
    miss = [abs(reference(name, fit.model.predict(X), y, 1) - aim) for fit in fits]
    assert miss[0] < 0.2 * miss[1]


@pytest.mark.parametrize("search", SEARCHES[1:], ids=str)  # The fraction has a ridge.
def test_a_loose_fit_keeps_its_measured_offset(search):
    x = X[:, 0] - 2.5
    y = 3 * x + 1.05 + 0.6 * (DY - DY.mean()) / DY.std()
    line = np.polyval(np.polyfit(x, y, 1), x)
    assert cfr.Engine(**search).fit(x, y).model.predict(x) == pytest.approx(line, abs=1e-4)


def test_absolute_error_reaches_the_linear_programme_s_optimum():
    y = 2 * X[:, 0] - X[:, 1] + np.random.default_rng(3).standard_cauchy(len(Y)) / 10
    design, identity = np.column_stack([X, np.ones(len(y))]), np.eye(len(y))
    best = scipy.optimize.linprog(
        np.r_[np.zeros(3), np.ones(2 * len(y))],
        A_eq=np.hstack([design, identity, -identity]),
        b_eq=y,
        bounds=[(None, None)] * 3 + [(0, None)] * (2 * len(y)),
    )
    result = cfr.Engine(objective="abserr", depth=0, generations=5).fit(X, y)
    assert result.chosen.loss == pytest.approx(best.fun, rel=1e-3)


def test_relative_errors_leave_out_zeros_with_a_notice():
    y = np.where(np.arange(len(Y)) < 2, 0, Y)
    result = cfr.Engine(objective="mre", generations=10).fit(X, y)
    assert result.notices == ("mre leaves out 2 rows where the target is 0",)
    assert result.chosen.loss == pytest.approx(reference("mre", result.model.predict(X), y, 1))


def test_aic_counts_coefficients_and_what_inputs_bring_along(tmp_path):
    y = X[:, 0] + 0.2 * X[:, 1] + Y - TRUTH
    result = cfr.Engine(objective="aic", depth=0, generations=5).fit(X, y)
    assert result.chosen.score == pytest.approx(reference("aic", result.model.predict(X), y, 1, 3))
    (tmp_path / "counts").write_text("0,40\n")
    dear = cfr.Engine(objective="aic", depth=0, generations=5, parameter_counts=tmp_path / "counts")
    assert (result.model.used, dear.fit(X, y).model.used) == ((0, 1), (0,))


@pytest.mark.parametrize("search", SEARCHES, ids=str)
def test_aic_prices_parameters_in_place_of_the_method_s_score(search):
    smallest, *others = cfr.Engine(objective="aic", **search).fit(X, Y).front
    prices = [
        (entry.score - smallest.score - len(Y) * np.log(entry.loss / smallest.loss)) / entry.size
        for entry in others
    ]
    # An entry that runs wild pays for that on top. The methods' own price is over 1.5 a node.
    assert 0 < min(prices[len(prices) // 2 :]) < 1.5
