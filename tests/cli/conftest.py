import shlex

import pytest
from cli_kit import Ran

from cfr.cli import main


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    """Runs a command line in this process, and checks its exit status."""

    def run(line, status=0):
        ran = Ran(main(shlex.split(line)), *capsys.readouterr())
        assert ran.status == status, ran.err
        return ran

    return run


@pytest.fixture
def refused(cli):
    """The one line with which a command line is refused."""

    def run(line):
        ran = cli(line, status=2)
        *before, message = ran.err.splitlines()
        assert ran.out == ""
        assert all(line.startswith(("Roles:", "Notice:")) for line in before)
        return message

    return run
