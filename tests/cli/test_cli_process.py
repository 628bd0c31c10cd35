"""What only a real process shows: terminals, signals, pipes, locales and imports."""

import json
import os
import pty
import shlex
import signal
import subprocess
from pathlib import Path
from subprocess import PIPE

import pytest
from cli_kit import ARGON, COMMAND, QUICK, noisy_curve, write_csv

import cfr
from cfr.cli import main, reading

ENDLESS = [*COMMAND, *shlex.split(f"{ARGON} -g 1000000000 --json")]


def test_the_bar_on_a_terminal_and_ctrl_c():
    screen, terminal = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(ENDLESS, stdout=PIPE, stderr=terminal, env=env) as process:
        os.close(terminal)
        seen = b""
        while seen.count(b"loss") < 2:
            seen += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        found = json.loads(process.communicate()[0])
    os.close(screen)
    assert b"\x1b[2K" in seen  # the line is drawn over
    assert (process.returncode, found["stop_reason"]) == (130, "interrupted")
    assert cfr.load("Output/Run0.Sol.json").formula() == found["formula"]


@pytest.mark.parametrize("flags", ["", "--checkpoint state", "--runs 2"])
def test_sigterm_has_a_status_of_its_own(flags):
    with subprocess.Popen([*ENDLESS, *flags.split()], stdout=PIPE, stderr=PIPE) as process:
        next(line for line in process.stderr if line.startswith(b"Searching"))
        process.terminate()
        found = json.loads(process.communicate()[0])
    assert (process.returncode, found["stop_reason"]) == (143, "interrupted")
    assert cfr.load(Path(found["folder"], "model.json")).formula() == found["formula"]


def test_signals_before_the_search(monkeypatch):
    for number, status in ((signal.SIGTERM, 143), (signal.SIGINT, 130)):
        before = signal.getsignal(number)
        monkeypatch.setattr(reading, "read", lambda *_, sent=number: signal.raise_signal(sent))
        assert main(shlex.split(ARGON)) == status
        assert signal.getsignal(number) == before


def test_a_batch_log_gets_plain_lines():
    with subprocess.Popen(ENDLESS, stdout=PIPE, stderr=PIPE, text=True) as process:
        line = next(line for line in process.stderr if line.startswith("Searching"))
        process.kill()
    assert "loss" in line
    assert line.rstrip("\n").isprintable()


def test_closed_pipes_do_not_lose_the_run():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *shlex.split(ARGON)], stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == 0
    assert cfr.load("Output/Run0.Sol.json").names == ("x",)


def test_greek_from_standard_input_in_an_ascii_locale():
    data = noisy_curve()
    write_csv("data.csv", {"y": data["y"], "θ": data["x"]})
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*COMMAND, "-t", "-", *QUICK.split()]
    done = subprocess.run(
        command, input=Path("data.csv").read_bytes(), env=env, capture_output=True, check=True
    )
    assert rb"B2 is '\u03b8'" in done.stdout
    assert "B2 is 'θ'" in Path("Output/Run.log").read_text("utf-8")


def test_slow_imports_stay_out():
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(
        [*COMMAND, *shlex.split(ARGON)], env=env, capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"rich", "sympy", "pandas", "matplotlib", "scipy", "sklearn"}
