"""Where the classic preset follows the source of CFR 2.5.1, and the default preset doesn't."""

from pathlib import Path

import numpy as np
import pytest
from cli_kit import QUICK, evaluate, write_csv

FRACTION = f"-t data.csv {QUICK} -f 0 --json"
CLASSIC = f"{FRACTION} --preset classic"


def written(header, rows=10):
    rng = np.random.default_rng(0)
    columns = {name: rng.uniform(1, 5, rows) for name in header.split(",")}
    write_csv("data.csv", columns)
    return columns


@pytest.mark.parametrize(
    ("header", "flags", "target", "inputs", "weights", "passed_over"),
    [
        ("z,x,y", "", "z", "x,y", None, "y"),
        ("z,Target,x", "", "z", "Target,x", None, "Target"),
        ("z,x,y", "--target y", "y", "z,x", None, None),
        ("z,x,y", "--inputs x,y", "z", "x,y", None, None),
        ("y,x,dy", "", "y", "x", None, None),
        ("dy,x", "", "dy", "x", None, None),
        ("y,x,w", "", "y", "x", None, "w"),
        ("y,w,x", "-sw", "y", "x", "w", None),
        ("y,x,w", "--weights w", "y", "x", "w", None),
        ("y,x,w", "--inputs x,w", "y", "x,w", None, None),
        ("y,x,w", "-o mwrae", "y", "x", None, "w"),
        ("y,x,w", "-o mwe", "y", "x", "w", None),
        ("y,x,u", "-sw", "y", "x", "u", None),
        ("w,x,u", "-sw", "w", "x", "u", None),
    ],
)
def test_classic_roles(cli, header, flags, target, inputs, weights, passed_over):
    columns = written(header)
    found = cli(f"{CLASSIC} --test-fraction 0 {flags}").json
    assert (found["target"], found["features"]) == (target, inputs.split(","))
    squares = (evaluate(found["formula"], columns) - columns[target]) ** 2
    assert found["train"]["mse"] == pytest.approx(np.average(squares, weights=columns.get(weights)))
    noticed = [name for name in columns if name != target and f"'{name}'" in str(found["notices"])]
    assert noticed == ([passed_over] if passed_over else [])


def test_the_default_preset_goes_by_names_and_holds_rows_out(cli):
    written("z,w,y")
    ran = cli(f"{FRACTION} -loo")
    assert "Roles: target 'y'; weights 'w'; inputs 'z'" in ran.err
    assert len(ran.json["folds"]) == 8
    assert not list(Path().rglob("*LOOCV*"))


def test_leave_one_out_uses_all_rows_and_writes_its_file(cli):
    written("y,x")
    found = cli(f"{CLASSIC} -loo").json
    assert found["rows"]["train"] == 10
    (file,) = Path().rglob("*LOOCV*")
    assert file == Path(found["folder"], "data.csv.LOOCV.csv")
    cells = np.array([line.split("\t") for line in file.read_text().splitlines()])
    assert cells[:, 0].tolist() == [*"0123456789", "a.LOOCV"]
    *errors, means = cells[:, 1:].astype(float).tolist()
    assert errors == [[fold["train_mse"], fold["test_mse"]] for fold in found["folds"]]
    assert means == pytest.approx(np.mean(errors, axis=0))
    assert len(cli(f"{CLASSIC} -loo --test-fraction 0.3").json["folds"]) == 7


def test_some_folds_have_no_line_of_means(cli):
    written("y,x", rows=1_000)
    cli(f"{CLASSIC} -loo --time-limit 0.001")
    assert "a.LOOCV" not in Path("Output/1/data.csv.LOOCV.csv").read_text()
