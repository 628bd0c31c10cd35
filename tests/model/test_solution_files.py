"""CFR 2.5.1's Sol.json layout."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from model_kit import fraction_model, model_of
from numpy.testing import assert_allclose

from cfr.cli import main
from cfr.errors import InputError
from cfr.storage import load, solution_text

SCORES = {"seed": 13, "objective": "mse", "error": 0.5, "fitness": 0.675, "penalty": 0.35}
FRACTION = [[2.0, 1.0], [None, -3.0], [0.5, 4.0]]
LOGARITHM = [[2.0, 1.0], [0.5, None]]
x = np.array([-2.0, 0.5, 3.0])


def original(rows, kind=0, excel="(2*B2+1)"):
    """A document as CFR 2.5.1 writes it. None stands for an inactive, stale coefficient."""
    features = ["x", "constant"]
    variables = [
        {
            "active": value is not None,
            "baseTerm": row,
            "name": features[column],
            "value": value or 99.0,
            "varNo": column,
        }
        for row, values in enumerate(rows)
        for column, value in enumerate(values)
    ]
    solution = {
        "base_terms": kind + 1,
        "depth": len(rows) // (kind + 1) // 2,
        "features": features,
        "global_mask": [True, True],
        "terms": len(rows),
        "variables": variables,
        "vars": 1,
    } | {key: value for key, value in SCORES.items() if key != "seed"}
    return {
        "date": "Mon Feb  6 10:00:00 2023\n",
        "equations": {"Excel": excel, "Latex": "", "Numpy": ""},
        "seed": 13,
        "solution": solution,
        "type": kind,
        "typeText": "Continued Logarithm" if kind else "Continued Fraction",
    }


@pytest.fixture
def loaded(tmp_path):
    def through_a_file(document, **options):
        (tmp_path / "Run0.Sol").write_text(json.dumps(document))
        return load(tmp_path / "Run0.Sol", **options)

    return through_a_file


def written(model, **scores):
    return json.loads(solution_text(model, **SCORES | scores))


def test_reads_a_fraction(loaded):
    model = loaded(original(FRACTION), base=10)
    assert_allclose(model.predict(x), 2 * x + 1 - 3 / (0.5 * x + 4))
    assert (model.names, model.fraction.parameters, model.fraction.base) == (("x",), 5, None)
    assert (model.ranges, model.poles.status) == (None, "unknown")


@pytest.mark.parametrize(("given", "base"), [(2, 2), (10, 10)])
def test_reads_a_logarithm_with_the_given_base(loaded, given, base):
    model = loaded(original(LOGARITHM, kind=1), base=given)
    assert_allclose(model.predict(x), (2 * x + 1) * base ** (0.5 * x))


@pytest.mark.parametrize(
    "command",
    [
        "predict Sol.json rows.csv",
        "export Sol.json",
        "-t rows.csv -g 1 -p sol Sol.json",
        "-t rows.csv -g 1 -y 1 --start Sol.json",
        "gp rows.csv --start Sol.json",
    ],
)
def test_every_command_asks_for_a_logarithms_base(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("Sol.json").write_text(json.dumps(original(LOGARITHM, kind=1)))
    Path("rows.csv").write_text("x,y\n" + "".join(f"{k},{k * k}\n" for k in range(9)))
    assert main(command.split()) == 2
    assert "doesn't record its base" in capsys.readouterr().err
    if not command.startswith("gp"):
        assert main([*command.split(), "-b", "2"]) == 0


def test_python_asks_for_a_logarithms_base(loaded):
    with pytest.raises(InputError, match="doesn't record its base"):
        loaded(original(LOGARITHM, kind=1))


def test_finds_the_rounding_in_the_excel_equation(loaded):
    model = loaded(original([[0.7, 1.0]], excel="CEILING((0.7*B2+1),1)"))
    assert_allclose(model.predict(x), np.ceil(0.7 * x + 1))


def test_refuses_what_it_cannot_read_faithfully(loaded):
    with pytest.raises(InputError, match="'type' is 2"):
        loaded(original(LOGARITHM) | {"type": 2})
    with pytest.raises(InputError, match="base must be a positive"):
        loaded(original(LOGARITHM, kind=1), base=0)
    document = original(FRACTION)
    document["solution"]["variables"][1]["varNo"] = 0
    with pytest.raises(InputError, match="exactly once"):
        loaded(document)


@pytest.mark.parametrize("document", [original(FRACTION), original(LOGARITHM, kind=1)])
def test_writes_all_that_the_original_does(loaded, document):
    ours = written(loaded(document, base=2))
    for key in ("seed", "solution", "type", "typeText"):
        assert ours[key] == document[key]
    assert ours.keys() > document.keys()
    assert ours["equations"].keys() == document["equations"].keys()


@pytest.mark.parametrize(
    "model",
    [
        fraction_model(depth=2, names=["constant", "µ (m)"]),
        fraction_model(base=np.e, rounding=2),
        replace(fraction_model(), expression=model_of(("sin", "z")).expression),
    ],
)
def test_our_own_file_gives_the_model_back_whatever_base_is_given(loaded, model):
    assert loaded(written(model), base=7) == model


def test_an_edited_coefficient_takes_effect(loaded):
    document = written(loaded(original([[2.0, 1.0]])))
    document["solution"]["variables"][0]["value"] = 5
    assert_allclose(loaded(document).predict(x), 5 * x + 1)


def test_a_score_that_json_cannot_hold_is_null():
    assert written(fraction_model(), error=np.inf)["solution"]["error"] is None


def test_only_a_fraction_can_be_written():
    with pytest.raises(InputError, match=r"model\.save"):
        written(model_of("x"))
