"""Every ordinary form of a file gives the same data as a clean CSV."""

import gzip
import io
import subprocess
import sys

import numpy as np
import pytest

from cfr.data import ReadOptions, assign_roles, read_table

NAMES = ["y", "Temp (°C)", "µ"]
VALUES = [[1.5, -20.25, 0.001], [2.0, 1234.5, 0.5], [-3.125, 7.0, 40.0]]
HEADER = "y,Temp (°C),µ\n"
BODY = "1.5,-20.25,0.001\n2,1234.5,0.5\n-3.125,7,40\n"
CLEAN = HEADER + BODY


def each_line(form, text=CLEAN):
    return "".join(form.format(line) + "\n" for line in text.splitlines())


def each_cell(form, delimiter=",", decimal="."):
    rows = (line.split(",") for line in CLEAN.splitlines())
    lines = (delimiter.join(map(form.format, row)) for row in rows)
    return "\n".join(lines).replace(".", decimal)


def labelled(*labels):
    return "".join(f"{a},{b}\n" for a, b in zip(labels, CLEAN.splitlines(), strict=True))


FORMS = {
    "clean": CLEAN,
    "semicolons": each_cell("{}", ";"),
    "tabs": each_cell("{}", "\t"),
    "bars": each_cell("{}", "|"),
    "aligned with spaces": each_cell("{:>12}", ""),
    "spaces and quoted names": '"y" "Temp (°C)"  "µ"\n' + BODY.replace(",", " "),
    "spaces and tabs": CLEAN.replace(",", " ").replace("5 ", "5\t"),
    "aligned with tabs": CLEAN.replace(",", "\t").replace("\n2\t", "\n2\t\t"),
    "comma and tab": each_cell("{}", ",\t"),
    "decimal commas and semicolons": each_cell("{}", ";", ","),
    "decimal commas and tabs": each_cell("{}", "\t", ","),
    "decimal commas and spaces": each_cell("{}", " ", ","),
    "decimal commas in quotes": each_cell('"{}"', ",", ","),
    "thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "thousands and decimal commas": each_cell("{}", ";", ",").replace("1234", "1.234"),
    "thousands by spaces": each_cell("{}", ";", ",").replace("1234", "1 234"),
    "quoted": each_cell('"{}"'),
    "quoted and padded": each_cell(' "{}" '),
    "padded": each_cell("  {} "),
    "Excel's hint": "sep=;\n" + each_cell("{}", ";"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "title": "Run 7, 2 May; cooled\n" + CLEAN,
    "padded title": "Results,,\n,,\n" + CLEAN,
    "title as wide as the table": "one,two,three\n\n" + CLEAN,
    "settings above": "gain,5\noffset,2\n" + CLEAN,
    "comments": '# a, "b, c\n#1,2,3\n' + CLEAN + "# end\n",
    "long preamble": "# note\n" * 500 + CLEAN,
    "names in a comment": "# made today\n# " + CLEAN,
    "units": HEADER + "[m],(K),-\n" + BODY,
    "bare units": HEADER + "kg,°C,m/s²\n" + BODY,
    "bare units after a gap": HEADER + "\nm,,mol/L\n" + BODY,
    "units under names in a comment": "# " + HEADER + "(m),(K),(s)\n" + BODY,
    "no units": HEADER + "-,-,-\n" + BODY,
    "rule under the names": HEADER + "---,---,---\n" + BODY,
    "name over two lines": CLEAN.replace("Temp (°C)", '"Temp\n(°C)"'),
    "blank rows": "\n" + each_line("{}\n \n,,"),
    "empty last columns": each_line("{},,"),
    "empty first column": each_line(",{}"),
    "data ends in a separator": HEADER + each_line("{},", BODY),
    "header ends in a separator": each_line("{},", HEADER) + BODY,
    "spellings": HEADER + "+1.5,−20.25,1e-3\n+2,1.2345D+3,.5\n-3125E-3,7.,4.0d1\n",
    "pandas index": labelled("", 7, 0, 3),
    "pandas index saved twice": labelled("Unnamed: 0", 0, 1, 2),
    "numbered by #": labelled("#", 1, 2, 3),
    "R's row names": HEADER + labelled("", '"1"', '"2"', '"3"').split("\n", 1)[1],
    "text": labelled("when", "1 May 2024", '"a, b;\n1,2,3,4\nc"', ""),
    "semicolons in notes": labelled("note", *["ok; 3"] * 3),
    "numbers parted by semicolons in notes": labelled("note", "1;3", "2;3", "4;3"),
    "numbers parted by bars in notes": labelled("note", "1|3", "2|3", "4|3"),
    "tabs in notes": labelled("note", *["ok\t1"] * 3),
    "commas in notes": each_line("{};a, 1, 2, 3, 4, b", BODY.replace(",", ";")).join(
        [HEADER.replace(",", ";").replace("\n", ";note\n"), ""]
    ),
    "inch marks": labelled("part", '5" pipe', '6" pipe', "rod"),
    "some labels with #": labelled("id", "#1", "S2", "#3"),
    "all labels with #": labelled("colour", "#ff0000", "#00ff00", "#0000ff"),
    "labels with # and spaces": 'id y "Temp (°C)" µ\n' + each_line("#1 {}", BODY.replace(",", " ")),
    "a row struck out": CLEAN + "#4,5,6\n#4.5,5,6\n",
    "a labelled row struck out": labelled("id", "P1", "P2", "P3") + "#P4,4,5,6\n#Total,1,2,3\n",
    "labels with # and a space": labelled("id", "# 1", "# 2", "S3"),
    "labels with # and a dash": labelled("id", "#1-1", "#1-2", "#123e45"),
    "dates with points": labelled("day", "12.03.2026", "13.03.2026", "14.03.2026"),
    "some units": HEADER + ",°C,\n" + BODY,
    "labels that start with digits": labelled("id", "1a", "2b", "3rd"),
    "days of a month": labelled("day", "1 May", "2 May", "3 May"),
    "labels that are not totals": labelled("kind", "max", "other", "max"),
    "named empty column": each_line("{},notes", HEADER) + each_line("{},", BODY),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data.csv"


def assert_clean(path, **options):
    selection = assign_roles(read_table(path, ReadOptions(**options)))
    dataset = selection.dataset
    assert [dataset.target, *dataset.names] == NAMES
    assert np.column_stack([dataset.y, dataset.X]).tolist() == VALUES
    return " ".join(selection.notices)


@pytest.mark.parametrize("form", FORMS)
def test_text_forms(path, form):
    path.write_bytes(FORMS[form].encode())
    assert_clean(path)


@pytest.mark.parametrize(
    ("form", "notice"),
    [
        ("title", "skipped 1 line above the data, from line 1: 'Run 7"),
        ("names in a comment", "names from the comment on line 2"),
        ("comments", "dropped 3 comment lines, the first on line 1"),
        ("units", "skipped 1 line of units under the names, from line 2"),
        ("text", "took 2 lines as the rest of a quoted cell, the first on line 4"),
        ("a labelled row struck out", "dropped 2 comment lines, the first on line 5"),
        ("pandas index", "an unnamed index"),
        ("text", "left out column 'when' (text such as '1 May 2024')"),
        ("named empty column", "left out column 'notes' (empty)"),
    ],
)
def test_what_is_passed_over_is_reported(path, form, notice):
    path.write_bytes(FORMS[form].encode())
    assert notice in assert_clean(path)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(path, encoding, pack):
    path.write_bytes(pack(CLEAN.encode(encoding)))
    assert assert_clean(path) == ""


def test_a_named_encoding(path):
    path.write_bytes("y,Сила\n1,2\n".encode("cp1251"))
    assert read_table(path, ReadOptions(encoding="cp1251")).names == ("y", "Сила")


def test_short_utf8_is_not_taken_for_windows_1252(path):
    path.write_bytes("y,°\n1,−2\n3,−2\n".encode())
    assert read_table(path).names == ("y", "°")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_a_long_file_full_of_wide_characters(path, encoding, shift):
    path.write_bytes((" " * shift + "y,µ\n" + f"1,{'𝛼' * 50}\n" * 400).encode(encoding))
    assert read_table(path).names == ("y", "µ")


@pytest.mark.parametrize(
    ("delimiter", "decimal"), [(",", "."), (";", ","), (" ", "."), ("\t", ",")]
)
def test_rows_far_down_are_read_like_the_first(path, delimiter, decimal):
    values = np.random.default_rng(0).normal(size=(1000, 3))
    lines = [delimiter.join(map(repr, row)).replace(".", decimal) for row in values.tolist()]
    lines[700] = lines[700].replace("-", "−") + delimiter
    lines[800] = '"' + lines[800].replace(delimiter, f'"{delimiter}"') + '"'
    path.write_bytes("\n".join([*lines[:900], "", "# pause", *lines[900:]]).encode())
    table = read_table(path)
    assert np.array_equal(table.values, values)
    assert table.lines.tolist() == [*range(1, 901), *range(903, 1003)]


@pytest.mark.parametrize(
    ("delimiter", "late", "values"),
    [
        (";", ["1,5", "1,250"], [1.5, 1.25]),
        ("\t", ["1.040", "2,5"], [1040, 2.5]),
        ("\t", ["1,040", "2.5"], [1040, 2.5]),
        (",", ["1.040", "0.125"], [1.04, 0.125]),
        (",", ["1.040e3", "7"], [1040, 7]),
        (";", ["1.040", "1.040.000"], [1040, 1040000]),
    ],
)
def test_a_number_far_down_shows_the_decimal_mark(path, delimiter, late, values):
    path.write_text("".join(f"{y}{delimiter}2\n" for y in ["y", *["910"] * 400, *late]))
    table = read_table(path, ReadOptions(header=True))
    assert table.values[:, 0].tolist() == [910] * 400 + values


def test_a_header_that_starts_with_a_number_sign(path):
    path.write_text("# of cells,y\nn,kg\n1,2\n3,4\n")
    assert read_table(path).names == ("# of cells", "y")


@pytest.mark.parametrize(
    "text",
    [
        "0,0\n0.1,0.2\n0.2,0.4\n0.3,0.6\n",
        "1,2,3\n1.5,3,4.5\n2.5,5,7.5\n3.5,7,10.5\n",
        "S1,400,500\nS2,410,530\nS3,390,520\nS4,380,510\n",
        "0,100\n1,10.5\n2,1.5\n3,0.5\n",
    ],
)
def test_an_ordinary_first_row_is_data(path, text):
    path.write_text(text)
    assert len(read_table(path).values) == 4


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    assert_clean("-")


@pytest.mark.parametrize("above", ["", "Title\n", "# some remark\n"])
def test_no_header(path, above):
    path.write_text(above + BODY)
    table = read_table(path)
    assert table.names == ("x0", "x1", "x2")
    assert table.values.tolist() == VALUES


def test_import_leaves_slow_libraries_alone():
    code = "import sys, cfr.data; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "charset_normalizer", "python_calamine", "pyarrow"} & set(modules)


def test_the_header_shows_the_delimiter_where_notes_hide_it(path):
    path.write_text("x,y,codes,note\n1,2,a,b\n" + "3,4,5 6,see; 7\n" * 5)
    assert read_table(path).names == ("x", "y", "codes", "note")
