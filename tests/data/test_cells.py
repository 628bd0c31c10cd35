"""The cell parser, against float()."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cfr.data._cells import GridBuilder, parse_cell, split_at_line_ends

quick = settings(derandomize=True, max_examples=300, database=None, deadline=None)

doubles = st.floats(allow_nan=False, allow_infinity=False)
decimals = st.from_regex(r"[-+]?[0-9]{1,40}(\.[0-9]{1,40})?([eE][-+]?[0-9]{1,3})?", fullmatch=True)


def by_float(text):
    """In hexadecimal, so that the sign of zero counts and NaN equals NaN."""
    try:
        value = float(text)
    except ValueError:
        return "nan"
    return value.hex() if math.isfinite(value) else "nan"


@quick
@given(doubles, st.sampled_from(["{!r}", "{:.17g}", "{:.6g}", "{:.25e}", "{:f}", " {:+.3E}\t"]))
def test_printed_doubles_parse_as_float_does(value, form):
    text = form.format(value)
    assert parse_cell(text).hex() == by_float(text)


@quick
@given(decimals)
def test_every_spelling_is_correctly_rounded(text):
    expected = by_float(text)
    assert parse_cell(text).hex() == expected
    assert parse_cell(text.replace(".", ","), ",").hex() == expected
    assert parse_cell(text.replace("e", "D").replace("-", "−")).hex() == expected


@quick
@given(st.text("0123456789+-.eEinfax()\0", max_size=6))
def test_accepts_just_what_float_does(text):
    assert parse_cell(text).hex() == by_float(text)


@quick
@given(
    st.lists(st.text("12+-.,e \t", max_size=4) | doubles.map(repr), min_size=1, max_size=3),
    st.sampled_from(".,"),
)
def test_the_short_cut_for_whole_lines_agrees_with_the_cell_parser(cells, decimal):
    by_line, by_cell = GridBuilder(2, 2, decimal, False), GridBuilder(2, 2, decimal, False)
    blanks = []
    left = by_line.take_lines([(1, ";".join(cells))], ";", lambda line, count: blanks.append(count))
    assert blanks == ([] if "".join(cells).strip(" ") else [1])
    if left or blanks:
        assert not by_line.values
        return
    by_cell.fill([(1, cells)])
    expected = [parse_cell(cell, decimal).hex() for cell in cells]
    assert [value.hex() for value in by_line.values] == expected
    assert [value.hex() for value in by_cell.values] == expected
    for part in ("labels", "codes", "is_settled", "doubts"):
        assert getattr(by_line, part) == getattr(by_cell, part)


@quick
@given(st.text("a\n\x85µ𝛼"))
def test_lines_are_split_as_str_splits_them(text):
    assert split_at_line_ends(text) == text.split("\n")


@pytest.mark.parametrize(
    "text",
    [
        "9007199254740993",
        "9007199254740993.0000000000000000001",
        "2.2250738585072011e-308",
        "2.4703282292062327e-324",
        "2.4703282292062328e-324",
        "1.7976931348623158e308",
        "1.7976931348623159e308",
        "1e23",
        "-0",
        "+.5",
        "5.",
    ],
)
def test_hard_cases(text):
    assert parse_cell(text).hex() == by_float(text)


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        ("1,234.5", ".", 1234.5),
        ("1.234,5", ",", 1234.5),
        ("1\u202f234,5", ",", 1234.5),
        ("1'234.5", ".", 1234.5),
        ("\u00a02\u00a0", ".", 2),
    ],
)
def test_grouped_digits(text, decimal, value):
    assert parse_cell(text, decimal) == value


@pytest.mark.parametrize(
    ("text", "decimal"),
    [("1,234e5", "."), ("1,5", "."), ("1.5", ","), ("0.125", ","), ("1,", ","), ("1_0", ".")],
)
def test_a_wrong_mark_is_no_number(text, decimal):
    assert math.isnan(parse_cell(text, decimal))
