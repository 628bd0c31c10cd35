"""Every line that isn't blank is the header, a row of data, or counted in a notice."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cfr.data import ReadOptions, read_table
from cfr.data.ledger import Ledger, Reason
from cfr.errors import InputError

quick = settings(derandomize=True, max_examples=300, database=None, deadline=None)

ROWS = ["P{n},{n}.5,7", "#{n},{n}.5,7", '"a, b",{n}.5,7', '5" pipe,{n}.5,7', '"a\nb",{n}.5,7']
BLANKS = ["", " ", ",,"]
CLUTTER = ["# note", '# a "quote', "#", "short,1", "long,1,2,3,4", '"ragged\nrow",1']


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("accounts") / "data.csv"


def counted_in_notices(table):
    counts = (re.search(r": (?:skipped|dropped|took) ([\d,]+) ", each) for each in table.notices)
    return sum(int(count[1].replace(",", "")) for count in counts if count)


@quick
@given(
    st.lists(st.sampled_from(["A title", "# remark", "#gain,5", *BLANKS]), max_size=4),
    st.sampled_from([20, 320]),
    st.lists(st.sampled_from(ROWS + BLANKS + CLUTTER), max_size=15),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_all_rows_are_read_and_all_else_is_counted(path, above, first_rows, forms, line_end):
    forms = ROWS[:1] * first_rows + forms
    lines = [*above, "id,x,y", *(form.format(n=n) for n, form in enumerate(forms))]
    text = "\n".join(lines)
    path.write_text(text, newline=line_end)
    table = read_table(path, ReadOptions(drop_missing=True))

    expected = [n + 0.5 for n, form in enumerate(forms) if form in ROWS]
    assert table.names == ("id", "x", "y")
    assert table.values[:, 1].tolist() == expected
    filled = sum(line not in BLANKS for line in text.split("\n"))
    assert counted_in_notices(table) == filled - 1 - len(expected)


@quick
@given(
    st.lists(
        st.lists(st.sampled_from(["1", "2.5", "1,040", "a", "Total", "", '"', "#", "#1", "(m)"])),
        max_size=12,
    ),
    st.sampled_from(",;\t "),
    st.builds(
        ReadOptions,
        header=st.none() | st.booleans(),
        drop_missing=st.booleans(),
        keep_all_rows=st.booleans(),
    ),
)
def test_any_text_is_refused_or_accounted_for(path, rows, delimiter, options):
    lines = [delimiter.join(row[:4]) for row in rows]
    path.write_text("\n".join(lines))
    try:
        table = read_table(path, options)
    except InputError:
        return
    accounted = table.has_header + len(table.lines) + counted_in_notices(table)
    assert sum(bool(line.strip(',;\t "')) for line in lines) <= accounted <= len(lines)


def test_a_forgotten_line_is_a_fault_of_the_reader():
    ledger = Ledger("data.csv")
    ledger.lines_read = 4
    ledger.enter(Reason.HEADER, 1)
    with pytest.raises(AssertionError, match="accounted for 3 of 4 lines"):
        ledger.close(rows=2)
