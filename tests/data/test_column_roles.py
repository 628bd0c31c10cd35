"""Giving columns their roles, and finding them again in another file."""

import pytest

from cfr.data import (
    ReadOptions,
    RoleOptions,
    Roles,
    assign_roles,
    match_inputs,
    match_roles,
    read_table,
)
from cfr.errors import InputError
from cfr.report.csv_text import csv_line

FRACTION = {"default_target": "first", "reserved_names": True}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "data.csv").write_text(text)
        return read_table(tmp_path / "data.csv", ReadOptions(**options))

    return read


def with_rows(header):
    """Each column holds its number, but for one named id, which holds text."""
    names = header.split(",")
    row = ",".join("text" if name == "id" else str(n) for n, name in enumerate(names, start=1))
    return f"{header}\n{row}\n{row}\n"


@pytest.mark.parametrize(
    ("header", "options", "roles"),
    [
        ("a,Y,TARGET", {}, Roles("TARGET", ("a", "Y"))),
        ("a,Y,b", FRACTION, Roles("Y", ("a", "b"))),
        ("id,a,b", FRACTION, Roles("a", ("b",))),
        ("a,b,id", {"default_target": "last"}, Roles("b", ("a",))),
        ("a,y,b", {"target": "b"}, Roles("b", ("a", "y"))),
        ("a,y,b", {"target": "1"}, Roles("a", ("y", "b"))),
        ("a,y,b", {"target": -1}, Roles("b", ("a", "y"))),
        ("a,b,1", {"target": "1"}, Roles("1", ("a", "b"))),
        ("a,w,dy,b", FRACTION, Roles("a", ("b",), weights="w", dy="dy")),
        ("y,w,dy", {}, Roles("y", ("w", "dy"))),
        ("y,W,b", FRACTION, Roles("y", ("W", "b"))),
        ("a,w,y,dy", {**FRACTION, "inputs": ["y", "w"]}, Roles("a", ("y", "w"), dy="dy")),
        ("a,w,b", {**FRACTION, "last_is_weight": True}, Roles("a", ("w",), weights="b")),
        (
            "a,b,c,d",
            {"default_target": "last", "weights": "d", "dy": 1},
            Roles("c", ("b",), weights="d", dy="a"),
        ),
    ],
)
def test_roles(read, header, options, roles):
    selection = assign_roles(read(with_rows(header), header=True), RoleOptions(**options))
    assert selection.roles == roles
    number = {name: n for n, name in enumerate(header.split(","), start=1)}
    data = selection.dataset
    assert data.X[0].tolist() == [number[name] for name in roles.inputs]
    for values, name in (data.y, roles.target), (data.weights, roles.weights), (data.dy, roles.dy):
        assert (None if values is None else values[0]) == number.get(name)


@pytest.mark.parametrize(
    ("header", "options", "message"),
    [
        ("a,b", {}, "--target one of 'a', 'b'"),
        ("y,Y,a", FRACTION, "can't tell which column"),
        ("y,a", {"target": "z"}, "no column 'z'; give --target"),
        ("y,a", {"weights": 0}, "no column '0'; give --weights a number from 1 to 2"),
        ("y,a", {"target": "a", "inputs": ["a"]}, "for --target and again for --inputs"),
        ("y,a,id", {"inputs": ["id"]}, "column 'id': 'text'"),
    ],
)
def test_impossible_roles(read, header, options, message):
    with pytest.raises(InputError, match=message):
        assign_roles(read(with_rows(header)), RoleOptions(**options))


def test_faults_in_unused_columns_do_no_harm(read):
    selection = assign_roles(read("y,a,b\n1,2,\n3,4,5\n"), RoleOptions(inputs=["a"]))
    assert selection.dataset.X.tolist() == [[2], [4]]


def test_roles_as_text():
    assert str(Roles("y", ("a", "b"), dy="s")) == "target 'y'; uncertainty 's'; inputs 'a', 'b'"


def test_a_test_file_is_matched_by_name_and_needs_no_weights(read):
    selection = match_roles(
        read("b,s,extra,y,a\n1,2,3,4,5\n"), Roles("y", ("a", "b"), weights="w", dy="s")
    )
    data = selection.dataset
    assert (data.X.tolist(), data.y.tolist(), data.dy.tolist()) == ([[5, 1]], [4], [2])
    assert data.weights is None
    assert "no column 'w'" in selection.notices[0]


@pytest.mark.parametrize(
    ("text", "message"), [("y,A\n1,2\n", "lacks 'a' and has 'y', 'A'"), ("1,2\n", "no header")]
)
def test_a_test_file_must_have_the_inputs(read, text, message):
    with pytest.raises(InputError, match=message):
        match_roles(read(text), Roles("y", ("a",)))


@pytest.mark.parametrize("name", ["-dG", "=a", "+q", "@t"])
def test_a_name_is_found_again_as_we_write_it(read, name):
    table = read(csv_line(["y", name]) + "1,2\n")
    assert match_inputs(table, [name]).X.tolist() == [[2]]


def test_prediction_needs_only_the_used_inputs(read):
    table = read("b\n1.5\n2\n")
    rows = match_inputs(table, ["a", "b"], used=[1], target="y")
    assert (rows.X.tolist(), rows.y) == ([[0, 1.5], [0, 2]], None)
    assert match_inputs(table, ["a"], used=[]).X.tolist() == [[0], [0]]
    with pytest.raises(InputError, match="lacks 'a'"):
        match_inputs(table, ["a", "b"])


def test_prediction_keeps_the_target_and_lines_of_its_rows(read):
    rows = match_inputs(read("y,a\n1,2\n3,\n5,6\n", drop_missing=True), ["a"], target="y")
    assert (rows.X.tolist(), rows.y.tolist(), rows.lines.tolist()) == ([[2], [6]], [1, 5], [2, 4])


def test_prediction_goes_ahead_where_the_target_is_unknown(read):
    rows = match_inputs(read("y,a\n1,2\n,4\n"), ["a"], target="y")
    assert (rows.X.tolist(), rows.y) == ([[2], [4]], None)


def test_a_headerless_file_of_just_the_inputs_is_matched_by_position(read):
    rows = match_inputs(read("5,6\n7,8\n"), ["x1", "x2"], used=[0], target="x0")
    assert (rows.X.tolist(), rows.y) == ([[5, 0], [7, 0]], None)
