"""A sheet gives the same data as a CSV, and nothing in its workbook is passed over in silence."""

import gzip
import re
import zipfile

import openpyxl
import pytest

from cfr.data import ReadOptions, RoleOptions, assign_roles, read_table
from cfr.errors import InputError

VALUES = [[1.5, -20.25, 0.001], [2.0, 1234.5, 0.5], [-3.125, 7.0, 0.1 + 0.7]]


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in [["a", "b", "c"], *VALUES]:
        book.active.append(row)
    return book


@pytest.fixture
def load(tmp_path):
    def load(book, rewrite=bytes, inputs=None, **options):
        """`rewrite` changes the first sheet's XML, to what other programs write."""
        book.save(tmp_path / "saved.xlsx")
        with (
            zipfile.ZipFile(tmp_path / "saved.xlsx") as saved,
            zipfile.ZipFile(tmp_path / "book.xlsx", "w") as changed,
        ):
            for name in saved.namelist():
                change = rewrite if name.endswith("sheet1.xml") else bytes
                changed.writestr(name, change(saved.read(name)))
        table = read_table(tmp_path / "book.xlsx", ReadOptions(**options))
        return assign_roles(table, RoleOptions(inputs=inputs, default_target="last"))

    return load


def rows_of(selection):
    data = selection.dataset
    return [[*x, y] for x, y in zip(data.X.tolist(), data.y.tolist(), strict=True)]


def with_prefix(xml):
    return re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=")


def test_a_plain_sheet_needs_no_notice(book, load, tmp_path):
    selection = load(book)
    assert (rows_of(selection), selection.notices) == (VALUES, ())
    (tmp_path / "book.gz").write_bytes(gzip.compress((tmp_path / "book.xlsx").read_bytes()))
    assert read_table(tmp_path / "book.gz").values.tolist() == VALUES


def test_clutter_and_numbers_typed_as_text(book, load):
    sheet = book.active
    sheet["B3"] = "1234.5"
    sheet.insert_rows(3)
    sheet.insert_rows(1, 3)
    sheet["A1"], sheet["A2"] = "Title", "# remark"
    assert rows_of(load(book)) == VALUES


def test_a_table_away_from_the_corner(book, load):
    book.active.move_range("A1:C4", rows=4, cols=2)
    book.active.column_dimensions["C"].hidden = True
    book.active["D7"] = "?"
    with pytest.raises(InputError, match="line 7, column 'b'"):
        load(book)
    assert load(book, drop_missing=True).roles.inputs == ("b",)


@pytest.mark.parametrize("sheet", ["Other", "2", 2])
@pytest.mark.parametrize("decimal", [None, ","])
def test_another_sheet_with_decimal_commas_typed_as_text(book, load, sheet, decimal):
    other = book.create_sheet("Other")
    for row in [[], ["a", "b"], [1.234, "2,5"], [910, 4]]:
        other.append(row)
    assert rows_of(load(book, sheet=sheet, decimal=decimal)) == [[1.234, 2.5], [910, 4]]


def test_other_sheets_are_named(book, load):
    book.create_sheet("Old", 0).sheet_state = "hidden"
    book.create_sheet("Notes")["A1"] = "Read me"
    book.active = 1
    assert "read sheet 'Sheet', not 'Old' (hidden), 'Notes'" in load(book).notices[0]
    for sheet in ("Notes", "Old"):
        with pytest.raises(InputError, match=f"no rows of numbers.*sheet '{sheet}', not .*'Sheet'"):
            load(book, sheet=sheet)
    with pytest.raises(InputError, match="--sheet one of 'Old', 'Sheet', 'Notes'"):
        load(book, sheet="3")


@pytest.mark.parametrize("rewrite", [bytes, with_prefix])
def test_hidden_columns_are_left_out_and_hidden_rows_counted(book, load, rewrite):
    book.active.column_dimensions["B"].hidden = True
    book.active.row_dimensions[3].hidden = True
    selection = load(book, rewrite)
    assert rows_of(selection) == [[a, c] for a, _, c in VALUES]
    notices = " ".join(selection.notices)
    assert "column 'b' (hidden)" in notices
    assert "read 1 hidden row as data, the first on line 3" in notices
    assert rows_of(load(book, rewrite, inputs=["a", "b"])) == VALUES


def test_error_cells(book, load):
    book.active.append(["#N/A"] * 3)
    with pytest.raises(InputError, match="line 5, column 'a': '#N/A'"):
        load(book)
    assert rows_of(load(book, drop_missing=True)) == VALUES


@pytest.mark.parametrize(
    "rewrite", [bytes, with_prefix, lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>0</v>", xml)]
)
def test_a_column_of_formulas_with_no_saved_values(book, load, rewrite):
    for line, cell in enumerate(["d", "=A2*2", "=A3*2", "=A4*2"], start=1):
        book.active.cell(line, 4, cell)
    with pytest.raises(InputError, match=r"line 2, column 'd': .* formula with no saved value"):
        load(book, rewrite)


def test_a_last_row_of_formulas(book, load):
    book.active.append(["=A4+1"] * 3)
    with pytest.raises(InputError, match=r"line 5, column 'a': .* formula with no saved value"):
        load(book)
    selection = load(book, lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>8</v>", xml))
    assert rows_of(selection) == [*VALUES, [8, 8, 8]]


def test_a_far_cell_is_refused_but_a_far_format_is_not(book, load):
    book.active["XFD5000"].number_format = "0.00"
    assert rows_of(load(book)) == VALUES
    book.active["XFD5000"] = "oops"
    with pytest.raises(InputError, match="out to XFD5000"):
        load(book)
