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
    with pytest.raises(InputError, match=r"looks like a summary.*--drop-missing.*--keep-all-rows"):
        read(text)
    assert len(read(text, keep_all_rows=True).values) == len(ROWS) + count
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


def test_a_label_in_a_language_that_is_not_known(read):
    assert_summary(read, table() + summary("Mean value").replace("Mean value", "Keskiarvo"))
    assert_summary(read, table(NAMED) + summary("SD").replace("SD", "Hajonta"))


def test_a_total_needs_no_sign(read):
    head, *body, total = (table() + summary("Summe")).splitlines(keepends=True)
    for lines in ([head, *body, total], [head, total, *body]):
        assert_summary(read, "".join(lines))
        assert_summary(read, "".join(line.partition(",")[2] for line in lines))


def test_a_total_with_a_mean_or_a_footnote_under_it(read):
    lines = (table() + summary("Summe") + summary("Mean value")).splitlines(keepends=True)
    assert_summary(read, "".join(line.partition(",")[2] for line in lines), count=2)
    with pytest.raises(InputError, match="line 14: 'Summe'"):
        read(table() + summary("Summe") + "Source: our own,,,\n")


def test_a_total_that_is_out_of_date_or_mixed_with_means(read):
    a, b, c = np.sum(ROWS, axis=0)
    assert_summary(read, table(NAMED) + f"Total,{a - 50:.2f},{b - 60:.2f},{c - 7:.2f}\n")
    assert_summary(read, table(NAMED) + f"Total,{a:.2f},{b:.2f},{c / 12:.2f}\n")


@pytest.mark.parametrize("labels", [NUMBERED, NAMED])
def test_a_mean_that_is_out_of_date(read, labels):
    a, b, c = np.mean(ROWS[:-1], axis=0)
    assert_summary(read, table(labels) + f"Average,{a:.2f},{b:.2f},{c:.2f}\n")


def test_a_match_far_outside_the_data_is_no_chance(read):
    rows = (np.array(ROWS)[:, :2] / 30).round(2).tolist()
    with pytest.raises(InputError, match="line 14: 'Lkm' looks like a summary"):
        read(table(rows=rows) + "Lkm,12,12\n")


def test_a_statistic_below_bears_out_a_coarse_one(read):
    coarse = summary("Mean value", ".0f").replace("Mean value", "Keskiarvo")
    lines = (table(NAMED) + coarse + summary("SD").replace("SD", "Hajonta")).splitlines()
    with pytest.raises(InputError, match="lines 14, 15: 'Keskiarvo'"):
        read("\n".join(line.rpartition(",")[0] for line in lines))


def test_a_total_of_numbers_with_more_decimals_than_are_written(read):
    values = np.random.default_rng(2).uniform(1, 90, (200, 3))
    lines = (",".join(f"{cell:.2f}" for cell in row) for row in [*values, values.sum(axis=0)])
    with pytest.raises(InputError, match="line 202"):
        read("\n".join(["a,b,c", *lines]))


@pytest.mark.parametrize("grand", [False, True])
@pytest.mark.parametrize("on_top", [False, True])
@pytest.mark.parametrize(
    ("label", "total_label", "gap"),
    [
        ("{group}", "{group} Total", ""),
        ("{group}", "Subtotal", ""),
        ("{group}", "{group}", ""),
        ("{group}", "Yhteensä {group}", ""),
        ("{group}{row}", "Total {group}", ""),
        ("{group}{row}", "", "\n"),
    ],
)
def test_subtotals(read, label, total_label, gap, on_top, grand):
    def line(name, cells):
        return ",".join([name, *(f"{cell:.2f}" for cell in cells)]) + "\n"

    blocks, totals = [], []
    for group, rows in zip("ABC", np.split(np.array(ROWS), 3), strict=True):
        lines = [line(label.format(group=group, row=n), row) for n, row in enumerate(rows)]
        totals.append(line(total_label.format(group=group), rows.sum(axis=0)))
        blocks.append("".join([totals[-1], *lines] if on_top else [*lines, totals[-1]]))
    totals += [line("All", np.sum(ROWS, axis=0))] * grand
    text = "id,a,b,c\n" + gap.join(blocks) + totals[-1] * grand
    numbers = [str(text.splitlines(keepends=True).index(total) + 1) for total in totals]
    with pytest.raises(InputError, match=f"lines {', '.join(numbers)}:"):
        read(text)
    assert_summary(read, text, count=len(totals))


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
    assert "'Sum' stands apart but was kept" in read(table(NAMED) + "Sum,1,2,3\n").notices[0]
    assert not read(table(NAMED) + "Max,1,2,3\n").notices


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
        *(table(NAMED) + f"{name},31.5,62.25,7\n" for name in ("Max", "Min", "Total", "Mean")),
        table(["Sample"] * 8 + ["Std"] * 4) + "Std,1,2,3\n",
        table(["Dissolved"] * 6 + ["Total"] * 6) + "Total,1,2,3\n",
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


def test_a_round_number_is_no_rounded_sum(read):
    assert len(read("x,y\n0,0\n0.25,0.0625\n0.5,0.25\n0.75,0.5625\n1,1\n").values) == 5


def test_many_blocks_hold_no_totals_by_chance(read):
    rng = np.random.default_rng(3)
    rows = rng.normal(size=(20_000, 2)).round(1).tolist()
    assert len(read(table(rng.choice(["F", "M"], len(rows)), rows)).values) == len(rows)
