"""Totals and means under a table are no data, and its last rows of data are no totals."""

import itertools
import statistics

import numpy as np
import pytest

from cfr.data import ReadOptions, read_table
from cfr.errors import InputError

ROWS = np.random.default_rng(0).uniform(1, 90, (12, 3)).round(2).tolist()
NUMBERED = [f"P{n}" for n in range(1, 13)]
NAMED = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kim", "Lu"]
STATISTICS = {
    "Summe": sum,
    "Mean value": statistics.mean,
    "Médiane": statistics.median,
    "SD": statistics.stdev,
    "σ": statistics.pstdev,
    "Varianz": statistics.variance,
    "SEM": lambda cells: statistics.stdev(cells) / len(cells) ** 0.5,
    "Minimum": min,
    "最大": max,
    "n": len,
}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return read_table(tmp_path / "data.csv", ReadOptions(**options))

    return read


def table(labels=NUMBERED, rows=ROWS):
    lines = (",".join(map(str, [label, *row])) for label, row in zip(labels, rows, strict=True))
    return "\n".join([",".join(["id", *"abc"[: len(rows[0])]]), *lines, ""])


def summary(label, form=".2f"):
    numbers = (format(STATISTICS[label](cells), form) for cells in zip(*ROWS, strict=True))
    return ",".join([label, *numbers]) + "\n"


def assert_summary(read, text, count=1):
    with pytest.raises(InputError, match=r"looks like a summary.*--drop-missing"):
        read(text)
    found = read(text, drop_missing=True)
    assert found.values[:, -3:].tolist() == ROWS
    assert f"dropped {count} summary row" in found.notices[0]


@pytest.mark.parametrize("label", STATISTICS)
@pytest.mark.parametrize("gap", ["", ",,,\n"])
def test_a_statistic_under_any_label(read, label, gap):
    assert_summary(read, table() + gap + summary(label))


@pytest.mark.parametrize("form", [".0f", ".1f", ".2e", ".17g"])
def test_to_the_digits_written(read, form):
    text = table() + summary("Mean value", form)
    assert_summary(read, text)
    assert_summary(read, text.replace(",", ";").replace(".", ","))


def test_other_ways_to_stand_apart(read):
    assert_summary(read, table(NAMED) + summary("Mean value"))
    assert_summary(read, table(range(12)) + summary("Summe"))
    assert_summary(read, table() + summary("Summe").removeprefix("Summe"))
    assert_summary(read, table() + summary("SD") + ",,,\n" * 500)
    lines = (table() + ",\n" + summary("Summe")).splitlines(keepends=True)
    assert_summary(read, "".join(line.partition(",")[2] for line in lines))


def test_several_rows(read):
    block = summary("Mean value") + summary("SD") + "VK,0.5,0.6,0.7\n" + summary("n")
    assert_summary(read, table() + block, count=4)


def test_a_faulty_cell_above_does_not_hide_it(read):
    text = table().replace(f"P2,{ROWS[1][0]}", f"P2,ca. {ROWS[1][0]}") + summary("Summe")
    assert len(read(text, drop_missing=True).values) == 12


def test_all_three_signs_need_no_statistic(read):
    dated = "day," + table().replace("\nP", "\n12.03.2026,P")
    assert_summary(read, dated + ",,,,\n,Mittelwert,1,2,3\n")


def test_a_doubtful_row_is_kept_with_a_notice(read):
    found = read(table() + "\nControl,1,2,3\n")
    assert len(found.values) == 13
    assert "line 15: 'Control' stands apart but was kept" in found.notices[0]


SQUARE = [[a, b, 50 + 3.25 * a + 7.5 * b] for a, b in itertools.product([-1, 1], repeat=2)] * 3
RISING = [[n, n * n, 0.37 * n] for n in range(1, 13)]


@pytest.mark.parametrize(
    "text",
    [
        table(rows=SQUARE) + "centre,0,0,50\n",
        table(rows=SQUARE) + "\nP13,0,0,50\n",
        table(rows=SQUARE) + "check,1,1,60.75\n",
        table(rows=RISING) + f"repeat,12,144,{0.37 * 12}\n",
        table() + summary("Mean value").replace("Mean value", "P13"),
        table() + "Control,1,2,3\n",
        table() + "\nP13,1,2,3\n",
    ],
)
def test_true_last_rows_are_kept(read, text):
    assert len(read(text).values) == len(read(text, drop_missing=True).values) == 13


def test_coarse_random_tables_are_kept_whole(read):
    rng = np.random.default_rng(1)
    for _ in range(300):
        rows = rng.integers(0, rng.choice([2, 5, 20]), (12, rng.integers(2, 4))).tolist()
        assert len(read(table(NAMED, rows)).values) == 12
