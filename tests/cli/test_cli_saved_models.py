import json
from pathlib import Path

import numpy as np
import pytest
import sympy
from cli_kit import QUICK, evaluate, noisy_curve, read_columns, write_csv

import cfr
from cfr.export import c_function
from cfr.model import Fraction
from cfr.storage import solution_text

MODEL = "Output/1/model.json"
X, Y = noisy_curve()["x"], noisy_curve()["y"]


@pytest.fixture
def model(cli):
    write_csv("data.csv", {"rate": Y, "T (K)": X})
    cli(f"-t data.csv {QUICK} --test-fraction 0")
    return cfr.load(MODEL)


def test_predict_matches_columns_by_name(cli, model):
    write_csv("new.csv", {"other": [7, 7], "T (K)": [2, 9]})
    ran = cli(f"predict {MODEL} new.csv")
    first, second = model.predict([[2], [9]]).tolist()
    assert ran.out == f"line,prediction\n2,{first}\n3,{second}\n"
    assert "extrapolates on 1 row" in ran.err
    assert "mse" not in ran.err


def test_predict_scores_the_target(cli, model):
    ran = cli(f"predict {MODEL} data.csv --json --out found.csv")
    expected = model.predict(X[:, None]).tolist()
    assert ran.json["predictions"] == read_columns("found.csv")["prediction"].tolist() == expected
    assert ran.json["scores"]["mse"] == pytest.approx(np.mean((Y - expected) ** 2))
    assert f"{ran.json['scores']['mse']:.6g}" in ran.err


def test_predict_with_another_target_and_gaps(cli, model):
    Path("new.csv").write_text("T (K),seen\n2,0\n,0\n2,0\n")
    found = cli(f"predict {MODEL} new.csv --target seen --drop-missing --json").json
    assert found["lines"] == [2, 4]
    assert found["scores"]["mse"] == pytest.approx(model.predict([[2]])[0] ** 2)


@pytest.mark.usefixtures("model")
@pytest.mark.parametrize(
    ("line", "named"),
    [
        (f"predict {MODEL} data.csv --out Output/../data.csv", "overwrite an input"),
        (f"predict {MODEL} data.csv --out {MODEL}", "overwrite an input"),
        (f"predict {MODEL} data.csv --target z", "one of 'rate'"),
        (f"predict {MODEL} Output/Run0.log", "Run0.log"),
        (f"predict {MODEL} data.csv -b 10", "leave out -b"),
        ("predict absent.json data.csv", "absent.json"),
        (f"export {MODEL} --format fortran", "sympy"),
        (f"export {MODEL} --size 1000", "--size one of 1, "),
    ],
)
def test_mistakes(refused, line, named):
    assert named in refused(line)


def test_the_base_of_a_file_that_records_none(cli):
    powers = Fraction(np.array([[0.0, 1.0], [1.0, 0.0]]), np.eye(2)[::-1] == 1, base=2.0)
    model = cfr.Model(powers.expression(), ["x"], fraction=powers)
    ours = json.loads(solution_text(model, seed=1, objective="mse", error=0, fitness=0, penalty=0))
    Path("old.json").write_text(json.dumps({key: ours[key] for key in ("solution", "type")}))
    write_csv("new.csv", {"x": [3.0]})
    assert "its base" in cli("predict old.json new.csv", status=2).err
    assert cli("predict old.json new.csv -b 10 --json").json["predictions"] == pytest.approx([1000])


@pytest.mark.parametrize("format", ["python", "latex", "excel", "rational"])
def test_export(cli, model, format):
    ran = cli(f"export {MODEL} --format {format}")
    assert ran.out == model.formula(format) + "\n"
    legends = {"excel": "where B2 is 'T (K)'\n", "latex": ""}
    assert ran.err == legends.get(format, "where T_K is 'T (K)'\n")


def test_latex_explains_a_name_that_it_cannot_set(cli):
    cfr.fit_formula("a*温度", [1, 2], [2, 4], names=["温度"]).model.save("other.json")
    ran = cli("export other.json --format latex -prec 3")
    assert (ran.out, ran.err) == ("2\\,x_{0}\n", "where x_{0} is '温度'\n")


def test_export_c_is_a_function(cli, model):
    assert cli(f"export {MODEL} --format c -prec 9").out == c_function(model, precision=9)


def test_export_sympy(cli, model):
    expression = sympy.sympify(cli(f"export {MODEL} --format sympy").out)
    assert float(expression.subs("T_K", 2)) == pytest.approx(model.predict([[2]])[0], rel=1e-12)


def test_export_says_when_rounding_spoils_the_formula(cli, model):
    rough, fine = (cli(f"export {MODEL} -prec {digits}") for digits in (1, 9))
    assert rough.out == model.formula(precision=1) + "\n"
    assert "it needs" in rough.err
    assert "it needs" not in fine.err


@pytest.mark.usefixtures("model")
def test_another_model_of_the_front(cli):
    assert evaluate(cli(f"export {MODEL} --size 1").out, {}) == pytest.approx(Y.mean())
