import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from cfr.report.csv_text import csv_blocks


@settings(derandomize=True)
@given(st.lists(st.floats(), min_size=1))
def test_numbers_are_written_as_python_would(values):
    lines = 100_000 * np.arange(len(values))
    text = "".join(csv_blocks(["line", "value"], [lines, np.array(values)]))
    rows = [
        f"{line},{repr(value).removesuffix('.0')}"
        for line, value in zip(lines, values, strict=True)
    ]
    assert text.splitlines() == ["line,value", *rows]
