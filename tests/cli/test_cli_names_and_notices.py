"""Columns as users spell them, and what a run says of its data."""

from pathlib import Path

import numpy as np
import pytest
from cli_kit import write_csv

MICRO, MU = "\u00b5", "\u03bc"
X = np.arange(1.0, 9)
GP = "gp data.csv --effort 0.02 --threads 1"


def test_flags_test_files_and_predictions_match_other_spellings(cli, refused):
    write_csv("data.csv", {f"c ({MICRO}M)": X, f"v ({MICRO}/s)": 2 * X, "T": X**2})
    write_csv("safe.csv", {f"v_{MU}_s": 2 * X, f"c_{MU}M": X})
    roles = f"--target 'v ({MU}/s)' --inputs 'c ({MU}M)'"
    found = cli(f"fit a*c_{MICRO}M data.csv {roles} --test safe.csv --json").json
    assert (found["features"], found["target"]) == ([f"c ({MICRO}M)"], f"v ({MICRO}/s)")
    assert found["test"]["r2"] == pytest.approx(1)
    for flag in ("", f"--target v_{MICRO}_s"):
        predicted = cli(f"predict Output/1/model.json safe.csv --json {flag}").json
        assert predicted["predictions"] == pytest.approx(2 * X)
        assert predicted["scores"]["r2"] == pytest.approx(1)
    assert cli("fit Output/1/model.json safe.csv --json").json["train"]["r2"] == pytest.approx(1)

    write_csv("both.csv", {f"c_{MU}M": 0 * X, f"c ({MICRO}M)": X})
    predicted = cli("predict Output/1/model.json both.csv --json").json
    assert predicted["predictions"] == pytest.approx(2 * X)
    write_csv("two.csv", {f"c_{MU}M": 0 * X, f"c ({MU}M)": X})
    assert "lacks" in refused("predict Output/1/model.json two.csv")


@pytest.mark.parametrize(
    "line",
    ["auto data.csv", "auto data.csv --target z", "fit z=k*a data.csv"],
)
def test_only_columns_of_numbers_are_offered(refused, line):
    Path("data.csv").write_text("id,a,b,note\nP1,1,2,\nP2,3,4,\n")
    assert "one of 'a', 'b'" in refused(line)
    assert "note" not in refused(line)


@pytest.mark.parametrize(
    ("header", "line", "notice"),
    [
        ("y x dy", GP, "'dy' is an input; if it holds uncertainties, give --dy 'dy'"),
        ("x v dy", GP, "'dy' is the target"),
        ("x v v_err", f"{GP} --target v", "'v_err' is an input"),
        ("y x w", GP, "'w' is an input; if it holds weights, give --weights 'w'"),
        ("y x dy", "fit a*x data.csv", "'dy' isn't used"),
        ("y x dy", f"{GP} --dy dy", None),
        ("y x dy", f"{GP} --inputs x,dy", None),
        ("y x dz", GP, None),
    ],
)
def test_uncertainties_get_no_other_role_silently(cli, header, line, notice):
    write_csv("data.csv", dict(zip(header.split(), [X, 2 * X, X / 10], strict=True)))
    said = [each for each in cli(f"{line} --json").json["notices"] if "if it holds" in each]
    assert [notice in each for each in said] == ([True] if notice else [])


def test_a_resume_is_told_once_before_the_search(cli, monkeypatch):
    from cfr.cli import streams
    from cfr.searches.job import Job

    write_csv("data.csv", {"x": X, "y": np.sin(X)})
    assert "resumed" not in cli(f"{GP} --checkpoint state").err
    supervision = Job.supervision

    def marked(*args, **options):
        streams.tell("the search starts")
        return supervision(*args, **options)

    monkeypatch.setattr(Job, "supervision", marked)
    before, _, after = cli(f"{GP} --checkpoint state").err.partition("the search starts")
    assert "from the checkpoint" in before
    assert "Saved in" in after
    assert "from the checkpoint" not in after


def test_the_logs_have_the_notices(cli):
    Path("data.csv").write_text("x,y\n1,2\n2,\n3,6\n4,8\n")
    ran = cli("fit a*x data.csv --drop-missing --log all.log")
    notice = "Notice: data.csv: dropped 1 row with missing values in 'y', the first on line 3\n"
    assert Path("1/Run.log").read_text() == Path("all.log").read_text() == notice + ran.out
