"""Each build of the core that this processor can run."""

import os
import subprocess
import sys

import pytest

from cfr import _core

PROGRAM = """
import cfr._core, numpy as np
x = np.linspace(0, 3, 50)
print(cfr._core.INSTRUCTION_SET, cfr.Engine().fit(x, 3 * x / (2 + x)).model.formula(precision=9))
"""


def run(instruction_set):
    environment = os.environ | {"CFR_INSTRUCTION_SET": instruction_set}
    command = [sys.executable, "-c", PROGRAM]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("name", _core.USABLE_INSTRUCTION_SETS)
def test_each_build_finds_a_law(name):
    assert run(name).stdout == f"{name} 3.0 - 6.0/(x0 + 2.0)\n"


def test_the_fastest_build_is_the_default():
    assert run("").stdout.split()[0] == _core.USABLE_INSTRUCTION_SETS[-1]


def test_an_unknown_build_is_refused():
    assert "CFR_INSTRUCTION_SET is 'avx9', which can't run here" in run("avx9").stderr
