"""Data passed from Python, and its division into training and test rows."""

import numpy as np
import pandas as pd
import pytest

from cfr.data import as_dataset, as_inputs, split
from cfr.errors import InputError

X = [[1, 2], [3, 4], [5, 6]]
Y = [7, 8, 9]


@pytest.mark.parametrize(
    "container",
    [
        list,
        np.array,
        np.ma.array,
        pd.DataFrame,
        lambda rows: np.array(rows, np.float32),
        lambda rows: np.array(rows, ">f8"),
        lambda rows: np.array(rows, object),
        lambda rows: pd.DataFrame(rows, dtype="Int64"),
    ],
)
def test_containers(container):
    data = as_dataset(container(X), container(Y))
    assert (data.X.tolist(), data.y.tolist(), data.names, data.target) == (X, Y, ("x0", "x1"), "y")
    inputs = as_inputs(container(X), ["a", "b"])
    assert inputs.tolist() == X
    assert data.X.dtype == data.y.dtype == inputs.dtype == np.float64


def test_float64_is_not_copied_even_if_strided_and_read_only():
    strided = np.arange(24.0).reshape(6, 4)[::-2, ::2]
    strided.flags.writeable = False
    assert np.shares_memory(as_dataset(strided, Y).X, strided)
    assert as_inputs(strided, ["a", "b"]) is strided


def test_labels_become_names():
    frame = pd.DataFrame({"T (K)": [1, 3, 5], 400: [True, False, True], "rate": Y})
    data = as_dataset(frame[["T (K)", 400]], frame["rate"])
    assert (data.names, data.target) == (("T (K)", "400"), "rate")
    assert as_inputs(frame, data.names).tolist() == data.X.tolist() == [[1, 1], [3, 0], [5, 1]]
    series = as_dataset(frame["T (K)"], frame[["rate"]])
    assert (series.X.shape, series.names, series.target) == ((3, 1), ("T (K)",), "rate")


def test_names_select_from_a_frame_that_has_them_and_otherwise_rename():
    frame = pd.DataFrame(X, columns=["a", "b"])
    assert as_dataset(frame, Y, names=["b", "a"]).X[0].tolist() == [2, 1]
    assert as_dataset(frame, Y, names=["p", "q"]).X[0].tolist() == [1, 2]


def test_one_uncertainty_for_all_rows():
    assert as_dataset(X, Y, dy=0.5).dy.tolist() == [0.5] * 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [[1, 2], [3, np.nan], [np.inf, 6]]}, r"X\[1, 1\] \(column 'x1'\) is nan, with 1"),
        ({"X": [[1, 2], [3, "4"], [5, 6]]}, r"X\[1, 1\] is '4' \(str\)"),
        ({"X": pd.DataFrame({"a": Y, "id": list("pqr")})}, r"column 'id'\) is 'p'"),
        ({"X": np.array(X) * 1j}, "complex128"),
        ({"X": np.array(Y, "datetime64[D]")}, "datetime64"),
        ({"X": np.ma.masked_equal(X, 4)}, "masked"),
        ({"X": [[1, 2], [3], [5, 6]]}, "different lengths"),
        ({"X": {"a": Y}}, "dict"),
        ({"X": np.ones((3, 2, 2))}, "shape"),
        ({"X": np.ones((3, 0))}, "one or more columns"),
        ({"X": np.ones((3, 10_001))}, "limit is 10,000"),
        ({"X": [[1, 2]], "y": [1]}, "too few rows"),
        ({"y": [1, 2]}, r"y has shape \(2,\) but X has 3 rows"),
        ({"y": [1, None, 3]}, r"y\[1\] is 'None'"),
        ({"y": [1, 2, np.inf]}, r"y\[2\] is inf"),
        ({"names": ["a"]}, "one name"),
        ({"names": ["a", "a"]}, "duplicate"),
        ({"weights": [1, -1, 1]}, r"weights\[1\]: -1 is a negative weight"),
        ({"weights": [0, 0, 0]}, "all weights are zero"),
        ({"dy": 0}, "dy must be above 0"),
    ],
)
def test_faulty_arrays(change, message):
    with pytest.raises(InputError, match=message):
        as_dataset(**{"X": X, "y": Y, **change})


def test_one_dimension_is_a_column_or_a_row():
    assert as_inputs([1, 2], ["a"]).tolist() == [[1], [2]]
    assert as_inputs([1, 2], ["a", "b"]).tolist() == [[1, 2]]
    assert as_inputs(3, ["a"]).tolist() == [[3]]


def test_a_frame_needs_only_the_used_inputs_but_an_array_needs_all():
    frame = pd.DataFrame({"note": ["p", "q"], "b": [1, 2]})
    assert as_inputs(frame, ["a", "b"], used=[1]).tolist() == [[0, 1], [0, 2]]
    with pytest.raises(InputError, match="needs the columns 'a'"):
        as_inputs(frame, ["a", "b"])
    with pytest.raises(InputError, match="the model has 2 inputs"):
        as_inputs(np.ones((2, 1)), ["a", "b"], used=[1])


def test_a_model_of_unnamed_columns_takes_a_frame_by_position_unless_it_has_their_names():
    assert as_inputs(pd.DataFrame(X, columns=["b", "a"]), ["x0", "x1"])[0].tolist() == [1, 2]
    assert as_inputs(pd.DataFrame(X, columns=["x1", "x0"]), ["x0", "x1"])[0].tolist() == [2, 1]


def test_split_takes_the_first_rows_of_a_seeded_shuffle_in_file_order():
    rows = np.arange(768)
    train, test = split(as_dataset(rows, rows, weights=rows + 1, dy=rows + 2), 0.2, seed=13)
    shuffled = np.random.default_rng(13).permutation(768)
    for part, chosen in (train, shuffled[:614]), (test, shuffled[614:]):
        for values in (part.X[:, 0], part.y, part.weights - 1, part.dy - 2):
            assert values.tolist() == sorted(chosen)


@pytest.mark.parametrize("fraction", [0, 0.1])
def test_split_without_test_rows(fraction):
    data = as_dataset(X, Y)
    assert split(data, fraction, seed=0) == (data, None)


@pytest.mark.parametrize(
    ("fraction", "message"),
    [(1, "below 1"), (-0.1, "at least 0"), (0.7, "leaves 1 row of 3"), (0.3, "weight zero")],
)
def test_impossible_splits(fraction, message):
    with pytest.raises(InputError, match=message):
        split(as_dataset(X, Y, weights=[0, 1, 0]), fraction, seed=0)
