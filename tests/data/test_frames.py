"""Frames and series are matched by label, in every library and on every way in."""

import datetime
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import cfr
from cfr import InputError, plots
from cfr.data import as_dataset, as_inputs
from cfr.model.description_length import description_length
from cfr.sklearn import SymbolicRegressor

RNG = np.random.default_rng(0)
A, B, DY = RNG.uniform(1, 5, (3, 30))
Y = 2 * A - B + RNG.normal(0, 0.01, 30)
FRAME = pd.DataFrame({"a": A, "b": B})
LIBRARIES = [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch]
LABELS = [("a", "b"), (0, 1), (1, 0), (1, 2), (400.5, 500.0), ("a", 0), (("T", 1), ("T", 2))]


def shuffled(values, seed=1):
    return pd.Series(values).sample(frac=1, random_state=seed)


def plane(X, y=Y, **more):
    first, second = cfr.Engine(generations=1).fit(X, Y).model.symbols
    return cfr.fit_formula(f"p*{first} + q*{second}", X, y, start={"p": 1, "q": 1}, **more).model


@pytest.fixture(scope="module")
def model():
    return plane(FRAME)


@pytest.mark.parametrize("fitted", LIBRARIES)
@pytest.mark.parametrize("given", LIBRARIES)
def test_any_library_predicts_for_any_other(fitted, given):
    model = plane(fitted({"a": A, "b": B}))
    other = given({"b": B, "note": ["text"] * 30, "a": A})
    assert model.names == ("a", "b")
    assert_allclose(model.predict(other), Y, atol=0.05)
    assert_allclose(model.confidence_interval(other), [Y, Y], atol=0.05)
    assert_allclose(model.derivative("a").predict(other), np.full(30, 2), atol=0.01)


@pytest.mark.parametrize("labels", LABELS, ids=str)
def test_labels_of_any_type_in_another_order(labels):
    frame = pd.DataFrame(dict(zip(labels, [A, B], strict=True)))
    model, turned = plane(frame), frame.iloc[:, ::-1]
    assert_allclose(model.predict(turned), Y, atol=0.05)
    for row in range(3):
        assert_allclose(model.predict(turned.iloc[row]), Y[row : row + 1], atol=0.05)


def test_a_row_needs_only_the_used_cells():
    row = FRAME.assign(note="text").iloc[4, ::-1]
    assert as_inputs(row, ["a", "b", "c"], used=[0]).tolist() == [[A[4], 0, 0]]
    assert as_inputs(row, ["a"]).tolist() == [[A[4]]]
    with pytest.raises(InputError, match="needs the columns 'c'"):
        as_inputs(row, ["a", "c"])


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame])
def test_a_column_is_not_taken_for_a_row(library):
    column = library({"b": [1.0, 2.0]})["b"]
    assert as_inputs(column, ["a", "b"], used=[1]).tolist() == [[0, 1], [0, 2]]
    assert as_inputs(column, ["x"]).tolist() == [[1], [2]]
    with pytest.raises(InputError, match="needs the columns 'a'"):
        as_inputs(column, ["a", "b"])


@pytest.mark.parametrize(
    ("X", "names", "message"),
    [
        (pd.Series([5.0, 6.0], name=1), ["1"], "one row or one column"),
        (pd.Series([5.0, 6.0]), ["1"], "one row or one column"),
        (pd.Series([5.0, 6.0, 7.0], ["a", "b", "a"]), ["a", "b"], "duplicate"),
        (pd.DataFrame([[5, 6]], columns=[1, 2]), ["x0", "x1"], "numbered from 0 to 1"),
        (pd.DataFrame([[5, 6]], columns=[1, 0]), ["a", "b"], "needs the columns"),
        (pd.DataFrame([[5, 6]], columns=[1, "1"]), ["1"], "duplicate"),
        (pd.DataFrame([[5, 6]], columns=["a", "a"]), ["a"], "duplicate.*'a'"),
        (pa.table([[5], [6]], names=["a", "a"]), ["a"], "duplicate.*'a'"),
        (pl.LazyFrame({"a": [5]}), ["a"], "lazy"),
        (pl.DataFrame({"a": [[5, 6]]}), ["a"], "several values"),
    ],
)
def test_what_is_ambiguous_is_refused(X, names, message):
    with pytest.raises(InputError, match=message):
        as_inputs(X, names)


def test_a_name_does_not_pass_to_another_column():
    assert as_dataset(FRAME, Y, names=["a", "c"]).names == ("a", "c")
    with pytest.raises(InputError, match="has 'b' but lacks 'c'"):
        as_dataset(FRAME, Y, names=["b", "c"])


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize(
    "moment", [datetime.date(2020, 1, 1), datetime.datetime(2020, 1, 1), datetime.timedelta(1)]
)
def test_dates_are_no_numbers(library, moment, model):
    frame = library({"a": [moment] * 30, "b": B})
    for use in (cfr.Engine().fit, SymbolicRegressor().fit, lambda X, _: model.predict(X)):
        with pytest.raises(InputError, match=r"'a'.*date"):
            use(frame, Y)


@pytest.mark.parametrize("library", LIBRARIES)
def test_other_numbers_and_nulls(library):
    cells = {"i": [1, 2], "f": [True, False], "d": [Decimal("1.5"), Decimal(2)]}
    assert as_dataset(library(cells), [1, 2]).X.tolist() == [[1, 1, 1.5], [2, 0, 2]]
    gap = library({"a": [1, None]})
    assert_array_equal(as_inputs(gap, ["a"]), [[1], [np.nan]])
    with pytest.raises(InputError, match=r"X\[1, 0\] \(column 'a'\) is nan"):
        as_dataset(gap, [1, 2])


def test_rows_are_paired_by_label(model):
    data = as_dataset(FRAME, shuffled(Y), weights=shuffled(B, 2).to_frame(), dy=shuffled(DY, 3))
    assert_array_equal([data.y, data.weights, data.dy], [Y, B, DY])
    data = as_dataset(FRAME.to_numpy(), pd.Series(Y), dy=shuffled(DY))
    assert_array_equal(data.dy, DY)
    y = shuffled(Y)
    assert cfr.fit_formula(model, FRAME, y).model == cfr.fit_formula(model, FRAME, Y).model
    assert model.with_uncertainty(FRAME, y) == model.with_uncertainty(FRAME, Y)
    assert description_length(model, FRAME, y) == description_length(model, FRAME, Y)
    assert_array_equal(
        model.prediction_interval(FRAME, dy=shuffled(DY)), model.prediction_interval(FRAME, dy=DY)
    )
    assert max(map(abs, plots.residuals(model, FRAME, y).axes[0].get_ylim())) < 0.1


@pytest.mark.parametrize(
    "index",
    [
        range(1, 31),
        [0, *range(29)],
        pd.date_range("2020", periods=30),
        pd.MultiIndex.from_product([range(15), ["p", "q"]]),
    ],
)
@pytest.mark.parametrize("role", ["y", "weights", "dy"])
def test_another_index_is_refused(role, index):
    other = pd.Series(DY, index)
    with pytest.raises(InputError, match=rf"rows of {role} .*{role}\.to_numpy"):
        as_dataset(**{"X": FRAME, "y": Y, role: other})
    with pytest.raises(InputError, match="rows of y"):
        as_dataset(other, pd.Series(Y))
    assert_array_equal(as_dataset(FRAME.set_axis(index), other).y, DY)


def test_a_team_pairs_its_target_and_its_mixing():
    engine = cfr.Engine("gp", generations=3, seed=1)
    target = pd.DataFrame({"u": A + B, "v": A - B})
    mixing = pd.DataFrame([[1, 1], [1, -1]], ["u", "v"])
    plain = engine.fit_team(FRAME, 2, mixing.to_numpy(), target.to_numpy())
    assert engine.fit_team(FRAME, 2, mixing[::-1], target[::-1]).team == plain.team


@pytest.mark.parametrize("labels", [(0, 1), (7, 3)])
def test_the_estimator_matches_what_scikit_learn_does_not(labels):
    frame = FRAME.set_axis(labels, axis=1)
    fitted = SymbolicRegressor(effort=0.02, random_state=0).fit(frame, shuffled(Y))
    assert_allclose(fitted.predict(frame.iloc[:, ::-1]), Y, atol=0.1)
    assert fitted.score(frame, shuffled(Y)) > 0.99


def test_a_frame_of_floats_is_not_copied():
    array = np.column_stack([A, B])
    assert np.shares_memory(as_dataset(pd.DataFrame(array, copy=False), Y).X, array)


def test_arrays_do_without_narwhals():
    script = """
import sys, cfr
cfr.fit_formula("a*x0", [1, 2, 3], (2, 4, 7), dy=0.1).model.prediction_interval(2)
assert "narwhals" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
