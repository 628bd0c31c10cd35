"""Model and Fraction as values."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from model_kit import fraction_model, model_of
from numpy.testing import assert_array_equal

from cfr import _core
from cfr.errors import InputError
from cfr.model import Fraction, Model, Poles


def test_predict_gives_one_value_per_row():
    assert_array_equal(model_of(3.0).predict(np.zeros((4, 2))), [3.0] * 4, strict=True)
    assert_array_equal(model_of(("sub", "x", "z")).predict([[5, 1], [2, 4]]), [4.0, -2.0])
    assert model_of("x").predict(np.zeros((0, 2))).shape == (0,)


def test_predict_reads_any_memory_layout():
    table = np.arange(24.0).reshape(4, 6)
    for X in (table[::-1, ::3], np.asfortranarray(table[:, :2]), table[:, :2].astype(np.float32)):
        assert_array_equal(model_of(("div", "x", "z")).predict(X), np.divide(*X.astype(float).T))


def test_a_frame_needs_only_the_used_columns_in_any_order():
    model = model_of(("sub", "c", "a"), ["a", "b", "c"])
    assert model.used == (0, 2)
    assert_array_equal(model.predict(pd.DataFrame({"c": [5], "note": ["-"], "a": [1]})), [4.0])


def test_a_model_cannot_be_changed():
    ranges = np.array([[0.0, 1.0], [2.0, 3.0]])
    model = model_of("x", ranges=ranges)
    ranges[0, 0] = -1
    assert model.ranges[0, 0] == 0
    with pytest.raises(AttributeError):
        model.target = "z"
    copy = pickle.loads(pickle.dumps(fraction_model()))
    for array in (copy.ranges, copy.fraction.coefficients, copy.fraction.active):
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 0


def test_a_pickled_model_is_equal():
    model = fraction_model(base=3.0, rounding=1)
    assert {pickle.loads(pickle.dumps(model))} == {model}


def test_every_field_counts_for_equality():
    model = fraction_model()
    fraction = model.fraction
    assert replace(model) == model
    for change in (
        {"expression": _core.Expression([("constant", 1.0)])},
        {"names": ["z", "x"]},
        {"target": "y"},
        {"ranges": None},
        {"poles": Poles("inside", [0.1, 0.2])},
        {"fraction": replace(fraction, rounding=1)},
        {"fraction": replace(fraction, active=~fraction.active)},
        {"fraction": replace(fraction, coefficients=-fraction.coefficients)},
    ):
        assert replace(model, **change) != model


def test_str_is_the_formula_and_repr_is_short():
    model = model_of(("div", "x", 3.0))
    assert (str(model), repr(model)) == ("x/3.0", "<Model of size 3: y = x/3.0>")
    assert len(repr(fraction_model(depth=20))) < 300


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"names": ["x"]}, "no name"),
        ({"names": ["x", "x"]}, "differ"),
        ({"ranges": [[0, 1]]}, "ranges"),
        ({"ranges": [[0, 1], [1, 0]]}, "ranges"),
        ({"ranges": [[0, 1], [0, np.inf]]}, "ranges"),
        ({"fraction": Fraction([[1.0]], [[True]])}, "column for each input"),
        ({"poles": Poles("inside", [1.0])}, "pole"),
    ],
)
def test_parts_that_disagree_are_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        Model(_core.Expression([("variable", 1)]), **{"names": ["x", "z"]} | fields)


@pytest.mark.parametrize("base", [None, 2.0])
@pytest.mark.parametrize("depth", [0, 3])
def test_fraction_depth_and_parameters(depth, base):
    fraction = fraction_model(depth, base).fraction
    assert (fraction.depth, fraction.parameters) == (depth, fraction.coefficients.size - 1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"base": 2.0}, "no fraction"),
        ({"coefficients": np.ones((2, 3))}, "no fraction"),
        ({"coefficients": np.full((3, 3), np.nan)}, "finite"),
        ({"active": np.ones((3, 2))}, "mask"),
        ({"base": 0.0}, "base"),
        ({"rounding": 4}, "rounding"),
    ],
)
def test_a_malformed_fraction_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        replace(fraction_model().fraction, **change)
