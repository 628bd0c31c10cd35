"""Parquet and Arrow files give the same data, roles and errors as a CSV."""

import datetime
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cfr.data import ReadOptions, RoleOptions, assign_roles, read_table
from cfr.errors import InputError


def write_arrow(table, path):
    with pa.ipc.new_file(path, table.schema) as file:
        file.write_table(table, max_chunksize=2)


def write_parquet(table, path):
    pq.write_table(table, path, row_group_size=2)


def write_with_polars(table, path):
    pl.from_arrow(table).write_parquet(path)


def write_arrow_with_polars(table, path):
    pl.from_arrow(table).write_ipc(path)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data"


@pytest.fixture(params=[write_parquet, write_arrow, write_with_polars, write_arrow_with_polars])
def load(request, path):
    def load(columns, **options):
        request.param(pa.table(columns), str(path))
        table = read_table(path, ReadOptions(**options))
        return assign_roles(table, RoleOptions(default_target="last"))

    return load


def test_columns_of_every_type(load):
    y = np.random.default_rng(0).normal(size=3)
    selection = load(
        {
            "whole": pa.array([1, -2, 2**60 + 1]),
            "single": pa.array([0.5, 1.25, -3], pa.float32()),
            "decimal": [Decimal("0.1"), Decimal("1234.567"), Decimal(3)],
            "typed": ["1,5", " 2", "1,5"],
            "label": pa.array(["a", None, "a"]).dictionary_encode(),
            "day": [datetime.date(2024, 5, n) for n in (1, 2, 3)],
            "flag": [True, False, None],
            "list": [[1], [2, 3], []],
            "nothing": [None] * 3,
            "Temp (°C)": y,
        }
    )
    assert selection.dataset.X.T.tolist() == [
        [1, -2, 2.0**60],
        [0.5, 1.25, -3],
        [0.1, 1234.567, 3],
        [1.5, 2, 1.5],
    ]
    assert (selection.roles.target, selection.dataset.y.tolist()) == ("Temp (°C)", y.tolist())
    assert len(selection.notices) == 5
    assert "'day' (text such as '2024-05-01')" in selection.notices[1]


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([1, None, 3], "row 2, column 'x': the cell is empty.*--drop-missing"),
        ([1.0, -np.inf, 3.0], "row 2, column 'x': '-inf'"),
        (["1", "about 2", "3"], "row 2, column 'x': 'about 2'"),
    ],
)
def test_faulty_cells(load, x, message):
    with pytest.raises(InputError, match=message):
        load({"x": x, "y": [4, 5, 6]})
    assert load({"x": x, "y": [4, 5, 6]}, drop_missing=True).dataset.y.tolist() == [4, 6]


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (["1 kg", "2 kg", "3 kg", "4 kg", "1 kg"], "'1 kg' is not a finite number"),
        (["1", "2", "910", "1.040", "5"], "row 4: '1.040' could be"),
    ],
)
def test_the_checks_of_a_csv(load, x, message):
    with pytest.raises(InputError, match=message):
        load({"x": x, "y": [4, 5, 6, 7, 8]})


def test_a_total(load):
    with pytest.raises(InputError, match="row 5: the row looks like a summary"):
        load({"x": [1, 2, 3, 4, 10], "y": [4, 5, 6, 7, 22]})


def test_the_index_of_a_pandas_frame_is_not_the_target(path):
    pd.DataFrame({"a": [1.5, 2, 3], "b": [4, 5, 6]}, index=[7, 0, 3]).to_parquet(path)
    selection = assign_roles(read_table(path), RoleOptions(default_target="last"))
    assert (selection.roles.target, selection.roles.inputs) == ("b", ("a",))


def test_a_damaged_file(path):
    write_parquet(pa.table({"x": [1, 2]}), path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="can't be read as Parquet"):
        read_table(path)


def test_text_that_starts_like_parquet(path):
    path.write_text("PAR1,PAR2\n1,2\n")
    assert read_table(path).names == ("PAR1", "PAR2")


def test_without_pyarrow(path, monkeypatch):
    write_parquet(pa.table({"x": [1, 2]}), path)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "cfr.data.arrow", raising=False)
    with pytest.raises(InputError, match=r"pip install pyarrow$"):
        read_table(path)
