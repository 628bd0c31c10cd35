"""Rows keep their line and their label, whatever is done to them."""

import numpy as np
import openpyxl
import pytest

from cfr.data import ReadOptions, RoleOptions, assign_roles, read_table, split


def dataset(path, **options):
    return assign_roles(read_table(path, ReadOptions(**options)), RoleOptions(target="y")).dataset


def labels(data):
    return [data.origins.label(row) for row in range(len(data.y))]


@pytest.mark.parametrize("seed", range(8))
def test_each_row_points_at_its_own_line(tmp_path, seed):
    random = np.random.default_rng(seed)
    lines = ["# a remark", "name,x,y"]
    for row in range(40):
        lines += random.choice(["", "# a remark", "gap,1,"], random.integers(2)).tolist()
        lines.append(f"row {row},{random.random()},{row}")
    lines = [line.replace("gap", f"gap {at}") for at, line in enumerate(lines)]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    data = dataset(tmp_path / "a.csv", drop_missing=True)
    for part in split(data.take(random.permutation(40)), 0.3, seed):
        written = [lines[line - 1].split(",") for line in part.origins.lines]
        assert [float(y) for _, _, y in written] == part.y.tolist()
        assert [name for name, _, _ in written] == labels(part)


@pytest.mark.parametrize(
    ("cell", "is_name"),
    [
        (lambda row: f"plot {row}", True),
        (lambda row: f"plot {max(row, 1)}", True),
        (lambda row: f"plot {row}" * (row != 3), True),
        (lambda row: f"plot {row // 2}", False),
        (lambda row: "odd" * (row == 3), False),
        (lambda row: f"{row}.5 kg", False),
    ],
)
def test_only_a_column_with_a_new_text_on_nearly_every_row_names_them(tmp_path, cell, is_name):
    rows = [f"{'ab'[row % 2]},{cell(row)},{row % 7},{row % 5}" for row in range(20)]
    (tmp_path / "a.csv").write_text("\n".join(["kind,note,x,y", *rows]))
    table = read_table(tmp_path / "a.csv")
    data = assign_roles(table, RoleOptions(inputs=["x"])).dataset
    assert labels(data) == [(is_name and cell(row)) or None for row in range(20)]


def test_a_sheets_lines_are_its_rows_and_its_hidden_columns_name_none(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Title"], [], ["secret", "name", "x", "y"]]:
        book.active.append(row)
    for row, name in enumerate(["ash", "elm", "fir", "oak", "yew"]):
        book.active.append([f"code {row}", name, row, 1.5 * row * row])
    book.active.column_dimensions["A"].hidden = True
    book.save(tmp_path / "a.xlsx")
    origins = dataset(tmp_path / "a.xlsx").origins
    assert (origins.lines[1], origins.label(1)) == (5, "elm")
