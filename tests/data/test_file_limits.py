"""A file past a limit is refused, and one within them is read, in little memory."""

import gzip
import os
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cfr.data import read_table
from cfr.errors import InputError

TOP = b"y,x\n1,2\n3,4\n"
MEGA = 10**6

# The cap is on top of what the interpreter and its libraries take.
CAPPED = """
import resource, sys
import charset_normalizer, cfr.data, cfr.data.workbook
from cfr.errors import InputError

with open("/proc/self/statm") as status:
    cap = int(status.read().split()[0]) * resource.getpagesize() + 200 * 10**6
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    print(len(cfr.data.read_table(sys.argv[1]).values), "rows")
except InputError as error:
    print(error)
"""


def text(make):
    return lambda path: path.write_bytes(make())


def late_bomb():
    noise = b"".join(b"#%x\n" % n for n in np.random.default_rng(0).integers(2**60, size=80_000))
    return (
        gzip.compress(TOP + b"1,2\n" * 400 + noise)
        + gzip.compress(b"1,2".ljust(MEGA - 1) + b"\n") * 1000
    )


def far_cell(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(path)


def repeated_text(path):
    openpyxl.Workbook().save(path.with_suffix(".xlsx"))
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 20_000))
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'a' * 30_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    with (
        zipfile.ZipFile(path.with_suffix(".xlsx")) as empty,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name in {*empty.namelist(), *parts}:
            archive.writestr(name, parts.get(name) or empty.read(name))


def zip_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 70 * MEGA)


FILES = {
    "long line": (text(lambda: TOP + b"1," * 15 * MEGA), "line 4: it is longer than the limit"),
    "long first line": (text(lambda: b"1," * 15 * MEGA), "line 1: it is longer than the limit"),
    "many columns": (text(lambda: (b"1," * 400_000 + b"\n") * 12), "the limit is 10,000"),
    "endless quote": (text(lambda: TOP + b'5,"' + b"6,7\n" * 5 * MEGA), "line 4: a quote is never"),
    "endless record": (text(lambda: TOP + b'"a\n' + b'","a\n' * 2 * MEGA), "line 4: a quote is"),
    "comments": (text(lambda: b"#\n" * 5 * MEGA + TOP), "limit; remove its comment lines"),
    "blank lines": (text(lambda: TOP + b"\n" * 10 * MEGA), "limit; remove its blank lines"),
    "a whole sheet's empty rows": (text(lambda: TOP + b",\n" * 2**20), "2 rows"),
    "a long note": (text(lambda: b"y,x,note\n1,2,a\n3,4," + b"a" * 900_000), "2 rows"),
    "gzip bomb": (text(lambda: gzip.compress(b"1,2\n" * MEGA) * 1000), "unpacks to over 64 MB"),
    "gzip bomb after a sound start": (text(late_bomb), "unpacks to over 64 MB"),
    "a far cell in text": (
        text(lambda: b"y,x" + b"," * 9000 + b"\n1,2" + b"," * 9000 + b"3\n" + b"1,2\n" * MEGA),
        "line 3: 2 cells where the table has 9,002 columns",
    ),
    "zip bomb": (zip_bomb, "unpacks to over 64 MB"),
    "a long text in every cell": (repeated_text, "unpacks to over 64 MB"),
    "far cell": (far_cell, "out to XFD1048576"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize("name", FILES)
def test_under_a_cap_on_memory(tmp_path, name):
    write, expected = FILES[name]
    write(tmp_path / "data")
    command = [sys.executable, "-c", CAPPED, tmp_path / "data"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    assert expected in subprocess.check_output(command, text=True, env=environment)


def test_a_parquet_file_of_endless_zeros(tmp_path):
    zeros = pa.chunked_array([np.zeros(MEGA)] * 20)
    pq.write_table(pa.table({"x": zeros}), tmp_path / "data", compression="zstd")
    with pytest.raises(InputError, match="unpacks to over 64 MB"):
        read_table(tmp_path / "data")


def test_a_line_may_be_as_long_as_the_limit(tmp_path):
    path = tmp_path / "data.csv"
    path.write_bytes(TOP + b"5,6".ljust(MEGA) + b"\n7,8")
    assert read_table(path).values[2:].tolist() == [[5, 6], [7, 8]]
    path.write_bytes(TOP + b"5,6".ljust(MEGA + 1) + b"\n7,8")
    with pytest.raises(InputError, match="line 4: it is longer"):
        read_table(path)
