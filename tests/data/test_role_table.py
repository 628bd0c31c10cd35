"""Each row of the table of roles reaches every place where rows come in."""

import inspect
from dataclasses import replace

import numpy as np
import pytest

import cfr
from cfr.cli import main
from cfr.data import RoleOptions, as_dataset, assign_roles, match_roles, read_table, split
from cfr.data.roles import ROLES
from cfr.searches.fingerprint import Fingerprint

x = np.arange(1.0, 11)

pytestmark = pytest.mark.parametrize("key", ROLES)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "data.csv"
    np.savetxt(path, np.column_stack([x, x + 20, x * x]), "%g", ",", header="x,s,y", comments="")
    return path


def test_it_is_a_keyword(key):
    for function in cfr.Engine.fit, cfr.fit_formula:
        assert key in inspect.signature(function).parameters


def test_it_is_a_flag(key, file, capsys):
    assert main(["fit", "a*x", str(file), f"--{key}", "s", "--out-dir", str(file.parent)]) == 0
    assert f"target 'y'; {ROLES[key].label} 's'; inputs 'x'" in capsys.readouterr().err


def test_it_is_found_in_a_file_and_in_a_test_file(key, file):
    chosen = assign_roles(read_table(file), RoleOptions(**{key: "s"}))
    for selection in chosen, match_roles(read_table(file), chosen.roles):
        assert (selection.roles.per_row, selection.roles.inputs) == ({key: "s"}, ("x",))
        assert selection.dataset.per_row[key].tolist() == (x + 20).tolist()


def test_it_stays_with_its_rows(key):
    for part in split(as_dataset(x, x, **{key: x + 20}), 0.3, seed=1):
        assert getattr(part, key).tolist() == (part.y + 20).tolist()


def test_a_wrong_length_is_refused(key):
    with pytest.raises(cfr.InputError, match=f"{key} has shape"):
        as_dataset(x, x, **{key: x[1:]})


def test_it_tells_checkpoints_apart(key):
    data, settings = as_dataset(x, x), cfr.Engine().settings
    variants = [data, replace(data, **{key: x}), replace(data, **{key: x + 1})]
    assert len({Fingerprint.of("cfr", each, settings).stated["data"] for each in variants}) == 3
