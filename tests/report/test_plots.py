"""The plots from Python."""

import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread
from scipy import stats

import cfr
from cfr import plots

X = np.linspace(1, 5, 30)
Y = 2 * X + 1 + np.random.default_rng(0).normal(0, 0.3, 30)
LINE = cfr.fit_formula("a*x + b", X, Y, names=["x"]).model


def drawn(figure):
    (axes,) = figure.axes
    return {each.get_label(): each for each in [*axes.lines, *axes.collections]}


@pytest.mark.parametrize(("band", "noise"), [("confidence", 0), ("prediction", 1)])
def test_the_bands_are_those_of_linear_regression(band, noise):
    x, y = drawn(plots.fit(LINE, X, Y, level=0.9))[f"90% {band}"].get_paths()[0].vertices.T
    line = np.polyfit(X, Y, 1)
    scatter = np.sqrt(np.sum((Y - np.polyval(line, X)) ** 2) / 28)
    leverage = 1 / 30 + (x - X.mean()) ** 2 / np.sum((X - X.mean()) ** 2)
    half = stats.t.ppf(0.95, 28) * scatter * np.sqrt(noise + leverage)
    assert abs(y - np.polyval(line, x)) == pytest.approx(half, rel=1e-5)


def test_residuals_with_error_bars_and_test_rows():
    figure = plots.residuals(LINE, X, Y, dy=0.3, test=([7, 8, 9], [0, 0, 0]))
    assert drawn(figure)["train rows"].get_ydata() == pytest.approx(Y - LINE.predict(X))
    assert drawn(figure)["test rows"].get_ydata() == pytest.approx(-LINE.predict([7, 8, 9]))
    (bars,) = figure.axes[0].collections
    assert np.ptp(bars.get_segments(), axis=1)[:, 1] == pytest.approx([0.6] * 30)


def test_the_inputs_that_are_used_decide_the_kind_of_plot():
    frame = pd.DataFrame({"z": np.cos(X), "x": X})
    one, two = (cfr.fit_formula(formula, frame, Y) for formula in ("a*x", "a*x + b*z"))
    x, y = drawn(plots.fit(one, frame[["x"]], Y))["model"].get_xydata().T
    assert y == pytest.approx(one.model.parameters["a"] * x)
    dots = drawn(plots.fit(two, frame[["x", "z"]], Y))["train rows"].get_xydata()
    assert dots == pytest.approx(np.column_stack([Y, two.model.predict(frame)]))


def test_thinning_keeps_the_worst_row():
    x = np.linspace(1, 5, 50_000)
    y = LINE.predict(x)
    y[12_345] += 0.5
    dots = plots.residuals(LINE, x, y).axes[0].lines[0].get_ydata()
    assert (len(dots), dots.max()) == (2_000, pytest.approx(0.5))


def test_a_pole_does_not_flatten_the_rows():
    y = 1 / (X - 3) + Y / 100
    fit = cfr.fit_formula("a/(x0 - b)", X, y, start={"a": 1, "b": 3})
    assert np.ptp(plots.fit(fit, X, y).axes[0].get_ylim()) < 4 * np.ptp(y)


def test_front_and_convergence_on_given_axes():
    result, figure = cfr.Engine(effort=0.02).fit(X, Y), Figure()
    left, right = figure.subplots(1, 2)
    assert plots.front(result, ax=left) is plots.convergence(result, ax=right) is figure
    front, chosen = (line.get_xydata().tolist() for line in left.lines)
    assert front == [[entry.size, entry.loss] for entry in result.front]
    assert chosen == [[result.model.size, result.chosen.loss]]
    assert list(right.lines[0].get_ydata()[:-1]) == [at.loss for at in result.history]


def test_a_loss_of_zero_is_in_view():
    x = np.arange(1.0, 30)
    result = cfr.Engine("gp", objective="mse", effort=0.02).fit(x, x * x)
    low, high = plots.front(result).axes[0].get_ylim()
    assert low < result.chosen.loss == 0 < result.front[0].loss < high


def test_a_fit_has_no_history():
    fit = cfr.fit_formula("a*x0", X, Y)
    assert drawn(plots.convergence(fit))["chosen model"].get_ydata() == [fit.chosen.loss]


@pytest.mark.parametrize("name", ["$\\bad{$", "λ 温度 \U00013000", "a\tb\x00"])
def test_any_name_is_drawn_without_a_warning(name):
    fit = cfr.fit_formula(LINE, X, Y, names=["x"])
    model = cfr.Model(fit.model.expression, [name], name)
    assert imread(io.BytesIO(plots.fit(model, X, Y)._repr_png_())).std() > 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: plots.front(LINE), "give the Result"),
        (lambda: plots.fit(cfr.Team([LINE]), X, Y), "give one Model"),
        (lambda: plots.fit(LINE, X, Y, level=95), "between 0 and 1"),
        (lambda: plots.fit(LINE, X, Y, test=X), "must be a tuple"),
        (lambda: plots.fit(LINE, X, Y, ax=Figure()), "one matplotlib Axes"),
    ],
)
def test_mistakes(call, cause):
    with pytest.raises(cfr.InputError, match=cause):
        call()


WIDE = np.geomspace(1, 1000, 50)
SPOILT = WIDE**2 * np.exp(np.random.default_rng(0).normal(0, 0.05, 50))
SPOILT[[4, 20]] *= 30


@pytest.fixture(scope="module")
def spoilt():
    return cfr.fit_formula("a*x0^p", WIDE, SPOILT, objective="auto")


def test_outliers_are_marked_and_named(spoilt):
    figure = plots.fit(spoilt, WIDE, SPOILT)
    (axes,) = figure.axes
    assert drawn(figure)["outliers"].get_ydata().tolist() == SPOILT[[4, 20]].tolist()
    assert len(drawn(figure)["train rows"].get_ydata()) == 48
    assert "outliers" in [text.get_text() for text in axes.get_legend().get_texts()]
    assert [text.get_text() for text in axes.texts] == ["index 4", "index 20"]
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")


@pytest.mark.parametrize("rows", [slice(10), slice(None, None, -1)])
def test_other_rows_have_no_outliers_marked(spoilt, rows):
    assert "outliers" not in drawn(plots.fit(spoilt, WIDE[rows], SPOILT[rows]))


def test_residuals_are_on_the_scale_of_the_noise(spoilt):
    dots = drawn(plots.residuals(spoilt, WIDE, SPOILT))
    expected = np.log(SPOILT / spoilt.model.predict(WIDE)) / spoilt.noise.size
    assert dots["train rows"].get_ydata() == pytest.approx(np.delete(expected, [4, 20]), abs=0.05)
    assert dots["outliers"].get_ydata() == pytest.approx(expected[[4, 20]], abs=0.05)


def test_a_front_under_relative_noise_is_in_per_cent():
    result = cfr.Engine("gp", objective="relative", effort=0.02).fit(WIDE, SPOILT)
    (axes,) = plots.front(result).axes
    assert axes.get_ylabel() == "relative error (%)"
    assert axes.lines[0].get_ydata() == pytest.approx([100 * e.loss**0.5 for e in result.front])
    scores = drawn(plots.convergence(result))["choice so far"].get_ydata()
    assert list(scores) == [each.score for each in (*result.history, result.chosen)]


@pytest.mark.parametrize("power", [-40, 0, 40])
@pytest.mark.parametrize("shape", [np.exp, np.sinh, lambda x: -np.exp(x)])
def test_growing_noise_of_any_sign_and_size_is_drawn(shape, power):
    x = np.linspace(-12, 12, 80)
    y = 10.0**power * shape(x) * (1 + np.random.default_rng(0).normal(0, 0.03, 80))
    y[11] *= 50
    fit = cfr.fit_formula(
        "a*exp(x0) + b*exp(-x0)" if shape is np.sinh else "a*exp(x0)", x, y, objective="auto"
    )
    assert fit.noise.grows
    for plot in (plots.fit, plots.residuals):
        figure = plot(fit, x, y)
        assert figure._repr_png_()
        low, high = figure.axes[0].get_ylim()
        for part in ("train rows", "outliers"):
            dots = drawn(figure)[part].get_ydata()
            assert low <= dots.min() <= dots.max() <= high
