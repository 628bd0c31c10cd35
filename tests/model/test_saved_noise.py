"""The noise in a model file, which came with format 2."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import cfr

SAMPLE = Path(__file__).with_name("format_2.json")


def edited(tmp_path, change):
    document = json.loads(SAMPLE.read_text())
    change(document["models"][0])
    (tmp_path / "model.json").write_text(json.dumps(document))
    return cfr.load(tmp_path / "model.json")


def test_version_2_loads_with_its_noise_and_its_band():
    model = cfr.load(SAMPLE)
    assert str(model.noise) == "about 11% of the value, with 1 outlier"
    assert_allclose(
        model.prediction_interval([1.0, 100.0]), [[1.55372, 1595.31], [2.44487, 2507.22]], rtol=1e-4
    )


@pytest.mark.parametrize(
    "noise",
    [
        None,
        cfr.Noise(),
        cfr.Noise(size=0.0, is_exact=True),
        cfr.Noise(size=0.1, outliers=4, is_given=True),
        cfr.Noise("root", 2.5, np.pi, sign=-1, skew=0.3, row_worth=0.4),
        cfr.Noise("relative", size=0.1, nominal_floor=1e-7),
    ],
)
def test_any_noise_comes_back_exactly(tmp_path, noise):
    model = replace(cfr.load(SAMPLE), noise=noise)
    model.save(tmp_path / "model.json")
    assert cfr.load(tmp_path / "model.json").noise == noise


def test_an_edited_formula_loses_its_noise(tmp_path):
    model = edited(tmp_path, lambda record: record["expression"].append(["abs"]))
    assert (model.noise, model.uncertainty) == (None, None)


@pytest.mark.parametrize(
    "change",
    [{"family": "pink"}, {"size": -1}, {"row_worth": 0}, {"nominal_floor": 0}, {"sign": None}],
)
def test_a_noise_that_cannot_be_is_refused(tmp_path, change):
    with pytest.raises(cfr.InputError, match="damaged"):
        edited(tmp_path, lambda record: record["noise"].update(change))
