import pickle
import re

import numpy as np
import pytest
import scipy.optimize

import cfr
from cfr import _core
from cfr.errors import SearchWarning

RNG = np.random.default_rng(0)
X = RNG.uniform(0.5, 2, (120, 3))
NOISE = RNG.normal(size=120)
Y = np.tanh(X[:, 0] * X[:, 1]) + X[:, 2] ** 1.5 + 0.01 * NOISE
EVERY_KIND = ("input", *_core.FACTORS)


def fit(x=X, y=Y, **options):
    return cfr.Engine("grammar", **options).fit(x, y)


def structure(model):
    return tuple(name if name == "constant" else (name, n) for name, n in model.expression.nodes)


@pytest.mark.parametrize("search", [{"search": "exhaustive"}, {"beam_width": 1_000}], ids=str)
@pytest.mark.parametrize(("inputs", "counts"), [(1, [1, 2, 3, 4, 6]), (2, [1, 3, 6, 11, 22])])
def test_number_of_polynomials(search, inputs, counts):
    options = {"x": X[:, :inputs], "grammar": "polynomial"} | search
    assert [fit(max_length=n, **options).visited for n in (1, 5, 7, 9, 11)] == counts


@pytest.mark.parametrize("factors", [EVERY_KIND, ("cos", "exp"), ("power",)], ids=str)
def test_both_searches_build_each_model_once(factors):
    # They enumerate in unrelated ways, and a notice would tell of a count that differs from theory.
    options = {"x": X[:, :2], "factors": factors, "max_length": 17, "listing": True}
    every, wide = fit(search="exhaustive", **options), fit(beam_width=10**6, **options)
    shapes = [structure(visit.model) for visit in every.listing]
    assert len(set(shapes)) == len(shapes) == every.visited == wide.visited > 5
    assert set(shapes) == {structure(visit.model) for visit in wide.listing}
    assert all(visit.length == visit.model.size + _reciprocals(visit) for visit in every.listing)
    assert (every.stop_reason, every.notices) == ("complete", ())


def _reciprocals(visit):
    """The grammar counts p * 1/u, which is printed as p/u."""
    return 2 * structure(visit.model).count(("div", 0))


def test_listed_polynomials_have_their_least_squares_error_and_change_nothing():
    options = {"grammar": "polynomial", "search": "exhaustive", "max_length": 13}
    result = fit(listing=True, **options)
    assert result.model == fit(**options).model
    by_inputs = {
        visit.model.used: visit
        for visit in result.listing
        if visit.length == 9
        and len(visit.model.used) == 2
        and structure(visit.model).count("constant") == 3
    }
    assert len(by_inputs) == 3
    for used, visit in by_inputs.items():
        design = np.column_stack([X[:, used], np.ones(len(X))])
        assert visit.loss == pytest.approx(np.linalg.lstsq(design, Y)[1][0] / len(Y))
    for visit in result.listing:
        assert visit.loss == pytest.approx(np.mean((visit.model.predict(X) - Y) ** 2))


def test_variable_projection_reaches_scipy_s_optimum():
    x, y = X[:, 0], 2 * np.exp(-1.3 * X[:, 0]) + 0.5 + 0.01 * NOISE
    best = scipy.optimize.least_squares(lambda p: p[0] * np.exp(p[1] * x) + p[2] - y, [2, -1, 0])
    result = fit(x, y, factors="exp", max_length=8, search="exhaustive")
    assert result.chosen.loss == pytest.approx(2 * best.cost / len(y), rel=1e-5)


@pytest.mark.parametrize(
    ("law", "factors"),
    [
        ("2*x0/(3*x1 + 1) + 1", None),
        ("log(2*x0 + 1) - x2", None),
        ("x1*exp(-0.7*x0)", None),
        ("3*cos(2.5*x0*x1 + 1)", None),
        ("sqrt(2*x0 + 1)*x1", "input,sqrt"),
        ("2*x0**1.5*x1**-0.3", "power"),
    ],
)
def test_each_kind_of_factor_is_recovered(law, factors):
    def values(x):
        return eval(law, vars(np) | {f"x{i}": column for i, column in enumerate(x.T)})

    result = fit(y=values(X), factors=factors)
    assert result.stop_reason in ("exact", "complete")
    assert result.model.size <= 12
    np.testing.assert_allclose(result.model.predict(2 * X), values(2 * X), atol=1e-8)


def test_products_without_a_marginal_effect_are_found():
    x = RNG.uniform(-1, 1, (300, 8))
    y = x[:, 0] * x[:, 1] + x[:, 2] * x[:, 4] * x[:, 7]
    assert fit(x, y, grammar="polynomial").model.formula() == "x0*x1 + x2*x4*x7"


@pytest.mark.parametrize(
    "sigma", [None, 0.1, RNG.uniform(0.05, 0.2, 120)], ids=["estimated", "number", "column"]
)
def test_description_length_matches_numpy(sigma):
    a, b, x = 1.3, 0.4, X[:, 0]
    y = a * np.exp(b * x) + 0.1 * NOISE
    nodes = [("constant", a), ("constant", b), ("variable", 0), ("mul", 0), ("exp", 0), ("mul", 0)]
    found = cfr.description_length(cfr.Model(_core.Expression(nodes), ["x"]), x, y, sigma)
    errors = y - a * np.exp(b * x)
    scale = np.sqrt(np.mean(errors**2)) if sigma is None else sigma
    likelihood = (
        60 * np.log(np.mean(errors**2)) if sigma is None else np.sum((errors / sigma) ** 2) / 2
    )
    information = np.sum((np.array([np.exp(b * x), a * x * np.exp(b * x)]) / scale) ** 2, axis=1)
    parameters = np.sum(np.log(information / 3) / 2 + np.log([a, b]))
    assert found == pytest.approx((likelihood, 6 * np.log(4), parameters))


def test_noise_level_sets_the_size_and_the_target_s_unit_does_not():
    options = {"beam_width": 8, "max_length": 25}
    coarse, fine = (fit(noise_sigma=sigma, **options).model for sigma in (1.0, 0.01))
    assert coarse.size < fine.size
    by_column = cfr.Engine("grammar", **options).fit(X, Y, dy=1.0).model
    assert structure(by_column) == structure(coarse)
    line = 2 * X[:, 0] + 5 + 0.1 * NOISE
    assert {fit(y=unit * line, **options).model.size for unit in (1e-6, 1, 1e6)} == {5}
    assert fit(y=NOISE, **options).model.size == 1


def test_exhaustive_search_that_cannot_finish_says_so_and_how_far_it_got():
    with pytest.warns(SearchWarning, match="can't finish in the time limit"):
        result = fit(search="exhaustive", max_length=60, time_limit=0.3)
    assert result.stop_reason == "time"
    assert re.fullmatch(
        r"the search visited [\d,]+ of .* models: all up to length \d+", result.notices[0]
    )


@pytest.mark.parametrize(
    "options",
    [
        {"beam_width": 400, "max_length": 19},
        {"search": "exhaustive", "grammar": "polynomial", "max_length": 27},
    ],
    ids=str,
)
def test_search_goes_on_at_its_memory_limit(options):
    x = np.column_stack([X, RNG.normal(size=(120, 1))])
    result = fit(x, memory_limit=1, listing=True, **options)
    assert "memory limit" in result.notices[-1]
    assert len(result.listing) < 500 < result.visited
    assert result.chosen.loss < 0.05 * Y.var()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"grammar": "full", "factors": "exp"}, "both choose the kinds"),
        ({"factors": "tan"}, "factors (--factors) must be"),
        ({"search": "exhaustive", "beam_width": 3}, "needs search (--search) beam"),
        ({"noise_sigma": 1, "objective": "abserr"}, "Gaussian errors"),
        ({"noise_sigma": 0}, "noise_sigma must be a number above 0"),
    ],
)
def test_refusals_name_the_cause(options, message):
    with pytest.raises(cfr.InputError, match=re.escape(message)):
        fit(**options)


def test_the_listing_is_a_sequence_that_survives_pickles_and_checkpoints(tmp_path):
    def plain(visits):
        return [(each.model.formula(), each.length, each.loss) for each in visits]

    options = {"search": "exhaustive", "max_length": 12, "listing": True}
    listing = fit(**options).listing
    whole = plain(listing)
    assert len(listing) == len(whole) > 20
    assert plain([listing[-1], *listing[9:2:-3]]) == [whole[-1], *whole[9:2:-3]]
    assert plain(pickle.loads(pickle.dumps(listing))) == whole
    with pytest.raises(IndexError):
        listing[len(whole)]
    for runs in (1, 2):
        first, again = (fit(runs=runs, checkpoint=tmp_path / str(runs), **options) for _ in "12")
        assert plain(again.listing) == plain(first.listing)
        assert len(again.listing) == len(whole)


@pytest.mark.parametrize("search", ["beam", "exhaustive"])
def test_a_vast_memory_limit_is_no_limit(search):
    options = {"search": search, "max_length": 12, "listing": True}
    vast, usual = fit(memory_limit=1e99, **options), fit(**options)
    assert (vast.front, vast.notices) == (usual.front, ())
    assert len(vast.listing) == len(usual.listing)


@pytest.mark.parametrize("pole", [1970, 1980, 1990, 2000])
def test_a_pole_is_found_anywhere_among_years(pole):
    x = np.column_stack([np.linspace(1960.25, 2019.75, 120), X[:, 0]])
    assert fit(x, x[:, 1] / (x[:, 0] - pole), effort=0.3).model.formula() == f"x1/(x0 - {pole}.0)"


def test_a_full_listing_does_not_cut_the_search_short():
    options = {"x": X[:, :2], "search": "exhaustive", "grammar": "polynomial", "max_length": 29}
    listed, plain = fit(memory_limit=1, listing=True, **options), fit(**options)
    assert len(listed.listing) < listed.visited == plain.visited
