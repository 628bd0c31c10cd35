"""An edited file keeps only those claims that still hold."""

import json
from dataclasses import replace

import numpy as np
import pytest
from model_kit import model_of

import cfr
from cfr.model import Fraction, Model, Poles
from cfr.storage import checkpoints, solution_text
from cfr.storage.records import to_record

x = np.linspace(1, 5, 20)
SCORES = {"seed": 1, "objective": "mse", "error": 1.0, "fitness": 1.0, "penalty": 0.1}


@pytest.fixture
def reloaded(tmp_path):
    def through_a_file(record):
        document = {"format": "cfr-model", "version": 1, "chosen": 0, "models": [record]}
        (tmp_path / "model.json").write_text(json.dumps(document))
        return cfr.load(tmp_path / "model.json")

    return through_a_file


def hyperbola(pole=0.5):
    """Its nodes are 1, x, pole, sub, div."""
    y = 1 / (x - pole) + 1e-3 * np.sin(9 * x)
    return cfr.fit_formula("1/(x - b)", x, y, names=["x"], start={"b": pole}).model


def certified_fraction():
    """1/(u + 1/u), with u = x - 3. The inner zero is no pole."""
    rows = np.array([[0, 0], [0, 1], [1, -3], [0, 1], [1, -3.0]])
    fraction = Fraction(rows, rows != 0)
    return Model(fraction.expression(), ["x"], "y", [[1, 5]], fraction, Poles("none"))


@pytest.mark.parametrize("has_checksum", [True, False])
@pytest.mark.parametrize(
    ("key", "place", "value", "status"),
    [
        ("expression", 2, ["constant", 2.5], "unknown"),
        ("expression", 2, ["constant", 0.7], "none"),
        ("ranges", 0, [0, 5], "unknown"),
        ("poles", "status", "inside", "unknown"),
        ("names", 0, "t", "none"),
    ],
)
def test_a_certificate_is_checked_again(reloaded, key, place, value, status, has_checksum):
    record = json.loads(json.dumps(to_record(hyperbola())))
    record[key][place] = value
    if not has_checksum:
        del record["checksum"]
    assert reloaded(record).poles.status == status


def test_a_pole_stays_only_where_it_is(reloaded):
    model = hyperbola(2.5)
    record = to_record(model) | {"checksum": None}
    assert reloaded(record).poles == model.poles != Poles("unknown")
    assert reloaded(record | {"poles": {"status": "none"}}).poles == Poles("unknown")
    record["expression"][2] = ["constant", 3.5]
    assert reloaded(record).poles == Poles("unknown")


def test_a_fraction_is_checked_by_its_own_means(reloaded):
    for model in (certified_fraction(), replace(certified_fraction(), fraction=None)):
        assert reloaded(to_record(model) | {"checksum": None}) == model


def test_an_unchanged_file_keeps_a_certificate_that_only_its_search_could_give(reloaded):
    inner = ("div", 1.0, ("add", "x", ("div", 1.0, "x")))
    model = model_of(("square", inner), ["x"], ranges=[[-1, 1]], poles=Poles("none"))
    assert reloaded(to_record(model)) == model


def test_a_matrix_that_is_not_the_formula_is_dropped(reloaded):
    record = to_record(certified_fraction())
    record["expression"] = to_record(hyperbola(2.5))["expression"]
    model = reloaded(record)
    assert (model.fraction, model.poles.status) == (None, "unknown")


@pytest.mark.parametrize(("place", "node"), [(0, ["constant", 2.0]), (3, ["add"])])
def test_any_edit_of_the_formula_drops_the_uncertainty(reloaded, place, node):
    record = to_record(hyperbola())
    assert reloaded(record | {"target": "z", "ranges": [[1, 9]]}).uncertainty
    record["expression"][place] = node
    assert reloaded(record).uncertainty is None


def test_an_edited_solution(tmp_path):
    document = json.loads(solution_text(certified_fraction(), **SCORES))
    document["solution"]["variables"][7]["value"] = -1
    (tmp_path / "Sol.json").write_text(json.dumps(document))
    assert cfr.load(tmp_path / "Sol.json").poles.status == "unknown"


def test_the_model_in_a_checkpoint(tmp_path):
    path = tmp_path / "run"
    cfr.Engine(generations=1, checkpoint=path).fit(x, 1 / x)
    saved = checkpoints.parse(path, path.read_bytes())
    saved.model = to_record(hyperbola(2.5)) | {"poles": {"status": "none"}}
    checkpoints.write(path, saved)
    assert cfr.load(path).poles.status == "unknown"
