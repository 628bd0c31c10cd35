"""The files in TestData are what their README says."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from cfr.data import RoleOptions, assign_roles, read_table

TEST_DATA = Path(__file__).parents[2] / "TestData"


def test_the_script_reproduces_argon(capsys):
    runpy.run_path(str(TEST_DATA / "make_argon.py"), run_name="__main__")
    assert capsys.readouterr().out == (TEST_DATA / "Argon.csv").read_text()


def test_the_potential_has_the_published_well():
    energy = runpy.run_path(str(TEST_DATA / "make_argon.py"))["energy"]
    depth, position = min((energy(r), r) for r in np.arange(3.6, 3.9, 1e-4))
    assert depth == pytest.approx(-99.553, abs=1e-3)  # 143.235 K
    assert position == pytest.approx(3.757, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "target", "shape"),
    [("Argon.csv", "y", (32, 1)), ("Concrete.csv", "compressive_strength", (1030, 8))],
)
def test_the_target_is_first(name, target, shape):
    data = assign_roles(read_table(TEST_DATA / name), RoleOptions(default_target="first")).dataset
    assert (data.target, data.X.shape) == (target, shape)
