"""The fit command, and predict's intervals and flags."""

from pathlib import Path

import numpy as np
import pytest
from cli_kit import evaluate, read_columns, write_csv
from numpy.testing import assert_allclose

import cfr
from cfr import _core

x = np.linspace(0.5, 10, 30)
rate = 5 * x / (2 + x) + np.random.default_rng(0).normal(0, 0.05, 30)
sigma = np.linspace(0.03, 0.08, 30)
FIT = "fit a*x/(b+x) data.csv"


@pytest.fixture(autouse=True)
def _data(_scratch_folder):
    write_csv("data.csv", {"sigma": sigma, "rate": rate, "x": x})


def test_json_and_the_saved_model(cli):
    found = cli(f"{FIT} --dy sigma --start a=1 --json").json
    model = cfr.fit_formula("a*x/(b+x)", x, rate, dy=sigma, names=["x"]).model
    table = {row["name"]: row["standard_error"] for row in found["parameter_table"]}
    assert table == pytest.approx(model.standard_errors)
    assert found["chi2_per_dof"] == pytest.approx(found["train"]["chi2"] / 28)
    assert (found["target"], found["features"], found["converged"]) == ("rate", ["x"], True)
    assert_allclose(evaluate(found["formula"], {"x": x}), model.predict(x))
    assert cfr.load(Path(found["folder"], "model.json")).standard_errors == table


def test_the_report(cli):
    ran = cli("fit a*k*x/(b+x)+c data.csv --fixed c=0 --bounds b=3: --start b=4 --dy sigma")
    assert [ran.row(name).split()[-1] for name in "akc"] == [*["undetermined"] * 2, "fixed"]
    assert ran.row("b").startswith("3 ")
    assert "28 degrees" in ran.row("Chi-squared/dof")
    assert "doesn't determine 'a', 'k'" in ran.err
    assert "NOT CONVERGED" in cli(f"{FIT} --target rate --time-limit 1e-9 --verbose 4").out


@pytest.mark.skipif(not _core.HAS_OPENMP, reason="this build has only one thread")
def test_predictions_keep_to_the_threads(cli, monkeypatch):
    seen, predict, before = set(), cfr.Model.predict, _core.default_threads()
    monkeypatch.setattr(
        cfr.Model, "predict", lambda *given: seen.add(_core.default_threads()) or predict(*given)
    )
    found = cli(f"{FIT} --target rate --threads {before + 1} --json").json
    assert (seen, _core.default_threads()) == ({before + 1}, before)
    fit = cfr.fit_formula("a*x/(b+x)", x, rate, names=["x"], threads=1)
    assert (fit.model.formula(), fit.options["threads"]) == (found["formula"], 1)


def test_targets_tests_and_refits(cli):
    assert cli("fit 'sigma = a*x + b' data.csv --json").json["train"]["mse"] < 1e-30
    found = cli("fit -a*x data.csv --target sigma --test-fraction 0.2 --obj abserr --json").json
    assert (found["target"], found["rows"]["test"], found["objective"]) == ("sigma", 6, "abserr")
    again = cli("fit Output/1/model.json data.csv --test data.csv --json").json
    assert again["test"]["mse"] < 1e-30


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit a*sigam data.csv", "is it 'sigma'?"),
        ("fit speed=a*x data.csv", "no column 'speed'"),
        ("fit rate=a*x data.csv --target sigma", "differ"),
        ("fit a*x+sigma data.csv --inputs x", "add that to --inputs"),
        (f"{FIT} --start a", "as in a=1,b=2"),
        (f"{FIT} --bounds a=1", "as in a=0:10"),
        (f"{FIT} --threads 0", "threads (--threads) must be"),
        (FIT, "can't tell which column to predict"),
        ("fit a*x", "give one training file"),
    ],
)
def test_mistakes(refused, line, message):
    assert message in refused(line)


def test_predict_with_intervals_and_flags(cli, refused):
    model = cfr.fit_formula("a*x/(b+x)", x[:20], rate[:20], names=["x"]).model
    model.save("model.json")
    predict = "predict model.json data.csv"
    ran = cli(f"{predict} --interval 0.9 --dy sigma --flag-outside --out out.csv --json")
    columns = read_columns("out.csv")
    assert ran.json["rows_outside"] == 10
    assert "extrapolates on 10 rows" in ran.err
    assert columns["outside"].tolist() == ran.json["outside"] == [0] * 20 + [1] * 10
    assert_allclose(columns["confidence_low"], model.confidence_interval(x, 0.9)[0])
    assert_allclose(columns["prediction_high"], model.prediction_interval(x, 0.9, sigma)[1])
    assert "between 0 and 1" in refused(f"{predict} --interval 95")
    assert "add --interval" in refused(f"{predict} --dy sigma")
    model.derivative("x").save("model.json")
    assert "no uncertainty" in refused(f"{predict} --interval 0.9")


def test_a_standard_curve_is_fitted_by_name_and_named_by_a_search(cli, refused):
    write_csv("two.csv", {"conc": x, "rate": rate})
    own = cfr.fit_formula("a*x/(b+x)", x, rate, names=["x"]).model.parameters
    for line in ("fit michaelis-menten two.csv", "auto two.csv --target rate --effort 0.1"):
        shape = cli(f"{line} --json").json["shape"]
        assert shape["name"] == "Michaelis-Menten"
        values = {row["name"]: row["value"] for row in shape["parameters"]}
        assert values == pytest.approx({"top": own["a"], "half_saturation": own["b"]}, rel=1e-4)
        assert (
            "Shape: Michaelis-Menten, top*x/(x + half_saturation), where x is conc" in cli(line).out
        )
    assert "one input" in refused("fit logistic data.csv --target rate")
