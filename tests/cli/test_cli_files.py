import errno
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from cli_kit import ARGON, QUICK, evaluate, noisy_curve, read_columns, read_csv, write_csv

import cfr
from cfr.report import csv_text, folders, newest


def run_files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("Run*")}


def test_the_files_of_a_run(cli):
    ran = cli(f"{ARGON} -s 5 -d 0.25")
    assert run_files("Output") == run_files("Output/1")
    assert Path("Output/1/Run.log").read_text() == ran.out
    model = cfr.load("Output/1/model.json")
    assert model == cfr.load("Output/Run0.Sol.json")
    assert len(cfr.load_models("Output/1/model.json")) > 1

    (log,) = read_csv("Output/Run0.log")
    assert ",".join(log) == "Seed,Train MSE,Test MSE,Dur,Model,Train X2,Train X2 %"
    assert log["Seed"] == "5"
    for part in ("Train", "Test"):
        data = read_columns(f"Output/Run0.{part}.csv")
        assert list(data) == ["y", "x", "m0"]
        assert data["m0"].tolist() == model.predict(data["x"][:, None]).tolist()
        assert float(log[f"{part} MSE"]) == pytest.approx(np.mean((data["y"] - data["m0"]) ** 2))
    solution = json.loads(Path("Output/Run0.Sol.json").read_text())["solution"]
    assert solution["fitness"] == pytest.approx(1.25 * float(log["Train MSE"]))


def test_a_new_run_keeps_the_old_and_leaves_nothing_stale(cli):
    cli(f"{ARGON} -id -f 1")
    first = run_files("Output")
    cli(f"{ARGON} --test-fraction 0")
    assert "Run1.Test.csv" in first
    assert run_files("Output/1") == first
    assert run_files("Output") == run_files("Output/2")
    assert set(run_files("Output")) == {"Run.log", "Run0.log", "Run0.Sol.json", "Run0.Train.csv"}


def test_stages_are_numbered_by_depth(cli):
    cli(f"{ARGON} --preset classic -f 1")
    cli(f"{ARGON} -p sol Output/Run0.Sol.json -id -f 2")
    assert sorted(path.name for path in Path("Output").glob("Run?.log")) == ["Run1.log", "Run2.log"]
    assert "m2" in read_columns("Output/Run2.Train.csv")


def test_a_substituted_model_is_saved_in_our_format(cli):
    cli(f"{ARGON} -id -pmf -f 1")
    model, data = cfr.load("Output/Run1.Sol.json"), read_columns("Output/Run1.Train.csv")
    assert model.fraction is None
    assert model.predict(data["x"][:, None]).tolist() == data["m1"].tolist()


@pytest.mark.parametrize(
    "change",
    [
        lambda: Path("Output/Run0.log").write_text("edited"),
        lambda: Path("Output/Run3.Sol.json").write_text("from another program"),
        lambda: shutil.rmtree("Output/1"),
    ],
)
def test_an_only_copy_is_never_replaced(cli, change):
    cli(ARGON)
    change()
    before = run_files("Output")
    assert "not this run's" in cli(f"{ARGON} -s 2").err
    assert run_files("Output") == before


def test_an_input_is_never_replaced(cli):
    cli(ARGON)
    cli(f"-t Output/Run0.Train.csv {QUICK}")
    assert run_files("Output") == run_files("Output/1")
    assert list(read_columns("Output/2/Run0.Train.csv")) == ["y", "x", "m0", "m0_"]


def test_racing_runs_get_their_own_folders(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        claimed = list(pool.map(folders.claim, [tmp_path] * 40))
    assert sorted(int(folder.name) for folder in claimed) == list(range(1, 41))


def test_a_run_that_is_overtaken_leaves_the_newer_files(cli):
    cli(ARGON)
    cli(f"{ARGON} -s 2")
    newest.publish(Path("Output/1"), lambda path: False)
    assert run_files("Output") == run_files("Output/2")


def test_log_file(cli):
    reports = [cli(f"{ARGON} {flag} results/fit.txt").out for flag in ("-log", "--log")]
    assert Path("results/fit.txt").read_text() == "".join(reports)
    assert run_files("results") == run_files("results/2") != {}
    assert not Path("Output").exists()


def test_the_default_log_can_be_named(cli):
    report = cli(f"{ARGON} -log Output/Run.log").out
    assert Path("Output/Run.log").read_text() == report
    assert run_files("Output") == run_files("Output/1")


def test_out_dir(cli):
    found = cli(f"{ARGON} --out-dir 'a b/c' --json").json
    assert cfr.load(Path(found["folder"], "model.json")).formula() == found["formula"]
    assert [path.name for path in Path().iterdir()] == ["a b"]


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--out-dir data.csv/out", "can't write to data.csv/out"),
        ("-log .", "can't write to ."),
        ("-log ./data.csv", "is an input file"),
        ("-log Output/Run0.log", "name of a result file"),
    ],
)
def test_bad_places_are_refused_before_the_search(refused, flags, named):
    write_csv("data.csv", noisy_curve())
    assert named in refused(f"-t data.csv {QUICK} {flags}")


def test_a_full_disk_still_leaves_the_report(cli, monkeypatch):
    def claim(root):
        raise OSError(errno.ENOSPC, "No space left on device", str(root))

    monkeypatch.setattr(folders, "claim", claim)
    ran = cli(ARGON, status=2)
    assert "x" in ran.row("NumPy")
    assert ran.err.endswith("cfr: Output: No space left on device\n")


def test_no_cell_is_a_spreadsheet_formula(cli):
    x = np.arange(10.0)
    write_csv("data.csv", {"=1+1": -2 * x, "@x": x})
    cli(f"-t data.csv {QUICK}")
    assert list(read_columns("Output/Run0.Train.csv")) == ["'=1+1", "'@x", "m0"]
    cell = read_csv("Output/Run0.log")[0]["Model"]
    assert cell.startswith("(-")
    assert evaluate(cell, {"x": x}) == pytest.approx(-2 * x)


def test_numbers_read_back_exactly_across_blocks(monkeypatch):
    monkeypatch.setattr(csv_text, "_BLOCK_CELLS", 4)
    values = np.array([10.0, 0.1, 1 / 3, 1e-300, -1e22, 100.05, np.inf])
    Path("rows.csv").write_text("".join(csv_text.csv_blocks(["a", "b"], [values, -values])))
    columns = read_columns("rows.csv")
    assert columns["a"].tolist() == (-columns["b"]).tolist() == values.tolist()
