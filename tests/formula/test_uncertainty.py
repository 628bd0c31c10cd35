"""Standard errors and intervals."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import cfr
from cfr import InputError, Model, _core
from cfr.data import as_dataset
from cfr.expression.parsing import parse_formula
from cfr.model import Fraction
from cfr.model.intervals import quantile
from cfr.model.uncertainty import estimate_quickly

RNG = np.random.default_rng(0)
x = np.linspace(1, 9, 25)
y = 2 * x + 3 + RNG.normal(0, 0.3, 25)
LINE = stats.linregress(x, y)


def fitted(formula="a*x + b", x=x, y=y, **options):
    return cfr.fit_formula(formula, x, y, names=["x"], **options).model


def with_quick_uncertainty(model, data, fitted_rows=None):
    found = estimate_quickly(model.expression, model.places, data, cfr.Noise(), fitted_rows)
    return replace(model, uncertainty=found)


def model_of(text):
    return Model(*parse_formula(text))


def half_width(bounds):
    return (bounds[1] - bounds[0]) / 2


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 7, 30, 999, 1_000, 1_001, 10**7])
def test_students_t(degrees):
    for level in (0.1, 0.6827, 0.95, 0.9999):
        assert quantile(level, degrees) == pytest.approx(
            stats.t.isf((1 - level) / 2, degrees), 1e-9
        )


@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (1.7e9, 1), (0, 1e-150), (0, 1e150)])
def test_a_line_has_the_textbook_intervals(offset, unit):
    model, at = fitted(x=x + offset, y=y * unit), np.array([-5.0, 5, 20])
    scatter = np.sqrt(np.sum((y - LINE.slope * x - LINE.intercept) ** 2) / 23)
    leverage = 1 / 25 + (at - x.mean()) ** 2 / (25 * x.var())
    t = stats.t.ppf(0.95, 23) * scatter * unit
    assert model.standard_errors["a"] == pytest.approx(LINE.stderr * unit, rel=1e-5, abs=0)
    assert_allclose(
        half_width(model.confidence_interval(at + offset, 0.9)), t * leverage**0.5, 1e-5
    )
    wider = half_width(model.prediction_interval(at + offset, 0.9))
    assert_allclose(wider, t * (1 + leverage) ** 0.5, rtol=1e-5)
    assert model.chi2_per_dof is None


def test_dy_sets_the_scale():
    model = fitted(dy=0.1)
    assert model.standard_errors["a"] == pytest.approx(0.1 / np.sqrt(25 * x.var()))
    assert model.chi2_per_dof == pytest.approx(np.sum(((y - model.predict(x)) / 0.1) ** 2) / 23)
    for dy, noise in ((None, 0.1), (2.0, 2.0)):
        expected = stats.norm.ppf(0.975) * np.hypot(0.1 / 5, noise)
        assert_allclose(half_width(model.prediction_interval([5.0], dy=dy)), expected)


@pytest.mark.parametrize("dy", [None, np.linspace(0.03, 0.2, 10)])
def test_intervals_cover_the_truth(dy):
    u, truth, rng, hits = np.linspace(0.5, 9, 10), {"a": 5, "b": 2}, np.random.default_rng(1), []
    curve, t = 5 * u / (2 + u), stats.t.ppf(0.975, 8 if dy is None else np.inf)
    for old, new in curve + (0.1 if dy is None else dy) * rng.normal(size=(1_500, 2, 10)):
        model = fitted("a*x/(b + x)", u, old, dy=dy, start=truth)
        low, high = model.confidence_interval(u)
        lower, higher = model.prediction_interval(u, dy=dy)
        hits.append(
            [abs(model.parameters[p] - truth[p]) < t * model.standard_errors[p] for p in truth]
            + [np.mean((low < curve) & (curve < high)), np.mean((lower < new) & (new < higher))]
        )
    assert_allclose(np.mean(hits, axis=0), 0.95, atol=0.02)


@pytest.mark.parametrize("offset", [0, 1.7e9])
@pytest.mark.parametrize(
    ("formula", "undetermined"),
    [("a*k*x + b", "ak"), ("a*x + b + c", "bc"), ("a*x + b + 0*c", "c"), ("a*x + b*c/c", "c")],
)
def test_undetermined_parameters_leave_the_intervals_right(formula, undetermined, offset):
    model, plain, at = fitted(formula, x + offset), fitted(x=x + offset), 3 * x + offset
    assert model.undetermined == tuple(undetermined)
    for name, error in model.standard_errors.items():
        assert error == pytest.approx(
            plain.standard_errors[name] if error < np.inf else np.inf, 1e-5
        )
    assert_allclose(np.sqrt(np.diag(model.covariance)), list(model.standard_errors.values()))
    assert_allclose(model.prediction_interval(at), plain.prediction_interval(at), rtol=1e-5)


def test_an_undetermined_prediction_has_no_bounds():
    model = cfr.fit_formula("a*x0 + b*x1 + c", np.column_stack([x, x]), y).model
    assert np.isfinite(model.confidence_interval([[2, 2], [2, 3]])[1]).tolist() == [True, False]


def test_rows_without_weight_do_not_count():
    weights = np.arange(25) % 3
    model, kept = model_of("2*x + 3"), weights > 0
    some = model.with_uncertainty(x[kept], y[kept], 1e9 * weights[kept])
    assert model.with_uncertainty(x, y, weights).standard_errors == pytest.approx(
        some.standard_errors
    )


def test_which_constants_are_parameters():
    model = model_of("2*x^3 + x^-2 + 2*x^0.5 + 0.123456789012/(x + 0.123456789012)")
    assert model.parameters == {"c0": 2, "c1": 2, "c2": 0.5, "c3": 0.123456789012}
    assert len(model.places["c3"]) == 2


def test_the_scale_of_a_fractions_level_is_no_parameter():
    coefficients = np.array([[0, 0], [0, 2], [0, 1], [0, 3], [1, 4]], dtype=float)
    fraction = Fraction(coefficients, coefficients != 0, None, 0)
    model = Model(fraction.expression(), ["x"], fraction=fraction)
    assert list(model.parameters.values()) == [2, 3, 4]
    assert not model.with_uncertainty(x, y).undetermined


def test_files_and_pickles(tmp_path):
    path = tmp_path / "model.json"
    marked = Model(_core.Expression(model_of("1/x + 2").expression.nodes, fixed=[0]), ["x"])
    assert marked.parameters == {"c0": 2}
    for model in (marked, fitted("k*a*x + b + 1", dy=0.3), fitted(x=x[:2], y=y[:2]), fitted()):
        model.save(path)
        assert cfr.load(path) == pickle.loads(pickle.dumps(model)) == model
    assert model != replace(model, uncertainty=None)
    assert_array_equal(cfr.load(path).prediction_interval(x), model.prediction_interval(x))

    saved = path.read_text()
    for key, value in (
        ("parameters", [{"name": "a", "nodes": [1]}]),
        ("triangle", [[1.0]]),
        ("rows", 0),
    ):
        document = json.loads(saved)
        record = document["models"][0]
        (record if key in record else record["uncertainty"])[key] = value
        path.write_text(json.dumps(document))
        with pytest.raises(InputError, match="damaged"):
            cfr.load(path)
    path.write_text(saved.replace(repr(model.parameters["a"]), "7.5", 1))
    assert cfr.load(path).uncertainty is None


def test_a_long_table_in_blocks_and_thinned():
    u = np.tile([1.0, 2, 5, 9], 300_000)
    v = 2 * u + 3 + RNG.normal(size=len(u))
    model, data, expected = model_of("2*x + 3"), as_dataset(u, v), stats.linregress(u, v).stderr
    assert model.with_uncertainty(u, v).standard_errors["c0"] == pytest.approx(expected, 1e-4)
    assert with_quick_uncertainty(model, data).standard_errors["c0"] == pytest.approx(
        expected, 0.01
    )
    fewer = with_quick_uncertainty(model, data, len(u) // 100)
    assert fewer.standard_errors["c0"] == pytest.approx(10 * expected, 0.01)


def test_odd_data():
    def quick(text, x, y):
        return with_quick_uncertainty(model_of(text), as_dataset(x, y))

    assert quick("2*x + 3", [1, 2], [5, 8]).undetermined == ("c0", "c1")
    assert quick("2*x + 3", x, 2 * x + 3).standard_errors == {"c0": 0, "c1": 0}
    assert quick("3", x, 0 * x + 3).standard_errors == {"c0": 0}
    assert quick("x", x, y).standard_errors == {}
    assert_array_equal(quick("x", x, y).confidence_interval(x), [x, x])
    assert quick("log(x - 5)", x, y).uncertainty is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: model_of("2*x").standard_errors, "with_uncertainty"),
        (lambda: model_of("2*x").confidence_interval(x), "with_uncertainty"),
        (lambda: model_of("log(x - 5)").with_uncertainty(x, y), "isn't finite"),
        (lambda: fitted().confidence_interval(x, 95), "between 0 and 1"),
        (lambda: fitted().prediction_interval(x, dy=[1, 2]), "one for each"),
        (lambda: fitted().prediction_interval(x, dy=-1), "above 0"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises(InputError, match=message):
        call()
