"""A faulty or ambiguous file gives one line with the cause and the remedy."""

import gzip

import pytest

from cfr.data import ReadOptions, RoleOptions, assign_roles, read_table
from cfr.errors import InputError

MANY = "1,2\n" * 400


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        table = read_table(path, ReadOptions(**options))
        return assign_roles(table, RoleOptions(default_target="first", reserved_names=True))

    return load


FAULTS = {
    "empty cell": (
        "y,x\n1,2\n\n3,\n5,6\n",
        "line 4, column 'x': the cell is empty;.*--drop-missing",
    ),
    "NaN": ("y,x\nNaN,2\n3,4\n5,6\n", "line 2, column 'y': 'NaN' is not a finite number"),
    "infinity": ("y,x\n" + MANY + "3,-inf\n", "line 402, column 'x': '-inf'"),
    "overflow": ("y,x\n1,2\n3,1e999\n", "line 3, column 'x': '1e999'"),
    "text": ("y,x\n1,about 2\n3,4\n5,6\n", "line 2, column 'x': 'about 2'"),
    "spreadsheet error": ("y,x\n1,2\n#N/A,4\n5,6\n", "line 3, column 'y': '#N/A'"),
    "several": ("y,a,b\n1,2,3\n4,5,?\n,8,\n", "line 3, column 'b'.* 2 more .* in 'y', 'b'"),
    "first row without header": ("NA,2\n3,4\n5,6\n", "line 1, column 'x0'"),
    "mostly empty": ("y,a,b\n1,,\n2,,\n3,,\n4,5,6\n", "line 2, column 'a'"),
    "textual target": ("y,x\na,2\nb,4\n", "column 'y': 'a' .* no row has a number"),
    "percentages": ("y,a,b\n1,2,5%\n3,4,6%\n", "column 'b': '5%' .*--inputs"),
    "two decimal marks": ("y;x\n" + "1.5;2\n" * 400 + "1,5;2\n", "line 402.*--decimal"),
    "a column of errors": ("y,a,b\n1,2,#REF!\n3,4,#REF!\n", "line 2, column 'b': '#REF!'"),
    "ditto marks": ('y,x,note\n1,2,a\n3,4,"\n5,6,"\n', "line 3: a quote .* closes on line 4"),
    "ditto marks first": ('note,y,x\na,1,2\n",3,4\n",5,6\n', "line 3: a quote .* line 4"),
    "a quote closed in an earlier column": (
        'a,y,x,b\n-,1,2,"b\nc,3,4,d\n5",6,7,e\n',
        "line 2: a quote",
    ),
    "unknown units": ("y,a,b\n1,2,3.5 stone\n3,4,1.2 tons\n", "column 'b': '3.5 stone'"),
    "a quote and an inch mark": (
        "y,x,note\n" + "1,2,a\n" * 400 + '1,2,"odd\n3,4,b\n5,6,5" pipe\n',
        "line 402: a quote .* closes on line 404",
    ),
    "short row": ("y,x\n1,2\n3\n", "line 3: 1 cell where the table has 2 columns"),
    "long row": ("y,x\n" + MANY + "3,4,5\n", "line 402: 3 cells where the table has 2"),
    "too few names": ("y,x\n1,5,2,5\n3,5,4,5\n", "line 1: 2 names over rows of 4 cells"),
    "too many names": ("y,a,b\n1,2\n3,4\n", "line 1: 3 names over rows of 2 cells"),
    "open quote": ('y,x,note\n1,2,a\n3,4,"b\n5,6,c\n', "line 3: a quote is never closed"),
    "duplicate names": ("y,x, x\n1,2,3\n4,5,6\n", "duplicate column names \\('x'\\)"),
    "negative weight": ("y,x,w\n1,2,1\n3,4,-2\n", "line 3, column 'w': -2 is a negative weight"),
    "no weight": ("y,x,w\n1,2,0\n3,4,0\n", "all weights are zero"),
    "zero dy": ("y,x,dy\n1,2,0\n3,4,-1\n", "line 2, column 'dy'.*1 other row.*above 0"),
    "one row": ("y,x\n1,2\n", "too few rows"),
    "one column": ("y\n1\n2\n", "no column of numbers left"),
    "header alone": ("y,x\n", "no rows of numbers"),
    "empty": ("", "no rows of numbers"),
    "too wide": ("1," * 10_001, "10,001 columns and the limit is 10,000"),
    "binary": (bytes(range(256)), "--encoding"),
    "NUL bytes": (b"y,x\n1,2\n3,4\n\0\0\0", "it has NUL bytes"),
    "cut gzip": (gzip.compress(MANY.encode())[:-10], "damaged gzip"),
    "cut workbook": (b"PK\x03\x04 and no more", "can't be read as a workbook"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_faults(load, fault):
    content, message = FAULTS[fault]
    with pytest.raises(InputError, match=message) as error:
        load(content)
    assert "data.csv" in str(error.value)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("content", "flag", "options", "y"),
    [
        ("y\tx\n1,250\t2\n3,500\t4\n", "--decimal", {"decimal": ","}, [1.25, 3.5]),
        ('y,x\n"1,250",2\n"3,500",4\n', "--decimal", {"decimal": "."}, [1250, 3500]),
        ("y;x\n1.250;2\n980;4\n", "--decimal", {"decimal": ","}, [1250, 980]),
        ("y,x\n1.040,2\n910,4\n", "--decimal", {"decimal": "."}, [1.04, 910]),
        ("y\tx\n1.040\t2\n910\t4\n", "--decimal", {"decimal": ","}, [1040, 910]),
        ("y;x\n−1,040;2\n910;4\n", "--decimal", {"decimal": "."}, [-1040, 910]),
        ("y x\n" + "9 2\n" * 400 + "1.040 2\n", "--decimal", {"decimal": ","}, [9] * 400 + [1040]),
        ("y;x\n" + "9;2\n" * 400 + "1,040;2\n", "--decimal", {"decimal": ","}, [9] * 400 + [1.04]),
        ("id,4,5\nS1,1,7\nS2,4,2\nS3,6,3\n", "--header", {"header": True}, [1, 4, 6]),
        (
            "Land,2019,2020\nPeru,1,9000\nMali,4000,2\nFiji,6,3\n",
            "--header",
            {"header": True},
            [1, 4000, 6],
        ),
        ("Sample,0.5,1\nAl,1,7\nBo,0.2,0.1\nCy,6,3\n", "--header", {"header": True}, [1, 0.2, 6]),
        (",400,500\n0,1,7\n1,4,2\n", "--header", {"header": True}, [1, 4]),
        ("400,500\n1,7\n4,2\n6,3\n", "--header", {"header": True}, [1, 4, 6]),
        ("who,1,2\nAl,1.5,7\nBo,4,2.5\nCy,.5,3\n", "--header", {"header": True}, [1.5, 4, 0.5]),
        ("y,x\n\nm,s\n1,2\n3,4\n", "--header", {"header": True, "drop_missing": True}, [1, 3]),
        ("id,y,x\nAl,1,2\n#Bo,3,4\nCy,5,6\n", "--keep-all", {"keep_all_rows": True}, [1, 3, 5]),
        ("id,y,x\nAl,1,2\n#Bo,3,4\nCy,5,6\n", "--drop-missing", {"drop_missing": True}, [1, 5]),
        ("y,400,410\n1,2,3\n4,5,6\n", "--header", {"header": True}, [1, 4]),
        ("0,1,2\n1.5,2,3\n4.5,5,6\n", "--header", {"header": True}, [1.5, 4.5]),
        ("0,1,2\n1.5,2,3\n4.5,5,6\n", "--no-header", {"header": False}, [0, 1.5, 4.5]),
        ("Some, title\n1,2,3\n4,5,6\n", "--no-header", {"header": False}, [1, 4]),
        ("y,x\nm,s\n1,2\n3,4\n", "--header", {"header": True, "drop_missing": True}, [1, 3]),
        (
            "id,y,x\na,1,2\nb,3,4\nTotal,4,6\nMean,2,\n",
            "--drop-missing",
            {"drop_missing": True},
            [1, 3],
        ),
        ("y:x\n1:2\n3:4\n", "--delimiter", {"delimiter": ":"}, [1, 3]),
    ],
)
def test_doubt_stops_and_the_named_flag_settles_it(load, content, flag, options, y):
    with pytest.raises(InputError, match=flag):
        load(content)
    assert load(content, **options).dataset.y.tolist() == y


@pytest.mark.parametrize("text", ["y;x\n1,250;2\n3,500;4\n", "y;x\n1.250;2\n3.500;4\n"])
def test_three_decimals_alone_raise_no_doubt(load, text):
    assert load(text).dataset.y.tolist() == [1.25, 3.5]


@pytest.mark.parametrize(
    "form",
    [
        "{} kg",
        "{}mg/L",
        "{} USD",
        "EUR {}",
        "${}",
        "{} ± 0.2",
        "{}+/-1",
        "{}(2)",
        "<{}",
        "{} bushels",
    ],
)
def test_numbers_with_a_suffix_are_never_passed_over(load, form):
    cells = ["n/a", *map(form.format, ["35.78", "2", "1 200"])]
    with pytest.raises(InputError, match=r"column 'b'.*no row has a number"):
        load("y,a,b\n" + "".join(f"{n},2,{cell}\n" for n, cell in enumerate(cells)))


def test_drop_missing_says_how_many(load):
    selection = load("y,x,note\n1,2,\n,3,a\n4\n5,nan,b\n6,7,c\n", drop_missing=True)
    assert selection.dataset.y.tolist() == [1, 6]
    assert selection.dataset.X.tolist() == [[2], [7]]
    notices = " ".join(selection.notices)
    assert "dropped 1 ragged row, the first on line 4" in notices
    assert "dropped 2 rows with missing values in 'y', 'x', the first on line 3" in notices


def test_line_numbers_survive_dropped_rows(load):
    with pytest.raises(InputError, match="line 4, column 'w'"):
        load("y,x,w\n1,,1\n2,3,1\n4,5,-1\n", drop_missing=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "klingon"}, "unknown --encoding"),
        ({"encoding": "ascii"}, "another --encoding"),
        ({"sheet": "1"}, "not a workbook"),
        ({"decimal": ";"}, "--decimal must be"),
        ({"delimiter": "ab"}, "--delimiter can't be"),
    ],
)
def test_wrong_options(load, options, message):
    with pytest.raises(InputError, match=message):
        load("y,µ\n1,2\n3,4\n", **options)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: no such file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="give a readable data file"):
        read_table(tmp_path)
