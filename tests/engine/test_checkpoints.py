"""A run that is stopped and goes on ends as an unbroken one."""

import errno
import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from checkpoint_kit import RUNS, X, Y, stop_after
from engine_kit import METHODS
from hypothesis import given, settings
from hypothesis import strategies as st

import cfr
from cfr.errors import SearchWarning
from cfr.storage import checkpoints


def outcome(result):
    return result.front, result.steps, result.evaluations, [at.score for at in result.history]


@pytest.mark.parametrize("name", RUNS)
def test_a_broken_run_ends_as_an_unbroken_one(name, tmp_path):
    method, options = RUNS[name]
    whole = cfr.Engine(method, **options).fit(X, Y)
    path, longest = tmp_path / "state", max(run.steps for run in whole.stages or [whole])
    for threads, share in ((1, 0.2), (2, 0.5)):
        engine = cfr.Engine(method, checkpoint=path, threads=threads, **options)
        engine.fit(X, Y, progress=stop_after(share * longest))
    for _ in range(2):  # The second time, it has finished.
        result = engine.fit(X, Y)
        assert outcome(result) == outcome(whole)
    assert "resumed from the checkpoint" in result.notices[0]


def test_it_goes_on_and_does_not_start_again(tmp_path):
    engine = cfr.Engine("gp", generations=10**9, checkpoint=tmp_path / "state")
    engine.fit(X, Y, progress=stop_after(200))
    assert engine.fit(X, Y, progress=lambda _: False).steps > 100
    assert len(checkpoints.parse("", (tmp_path / "state").read_bytes()).states) == 1


def test_a_team_goes_on(tmp_path):
    def fit(progress=None, size=2, **options):
        target = np.column_stack([Y, X[:, 0] * Y])
        engine = cfr.Engine("gp", generations=12, **options)
        return engine.fit_team(X, size, np.eye(2, size), target, progress=progress)

    fit(stop_after(4), checkpoint=tmp_path / "state")
    assert fit(checkpoint=tmp_path / "state").team == fit().team
    with pytest.raises(cfr.InputError, match="differs in its"):
        fit(size=3, checkpoint=tmp_path / "state")


@pytest.fixture(scope="module")
def content(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "state"
    cfr.Engine(generations=2, checkpoint=path).fit(X, Y)
    return path.read_bytes()


def assert_refused(path, content, fault, method="cfr", data=(X, Y), **options):
    path.write_bytes(content)
    with pytest.raises(cfr.InputError, match=fault) as refusal:
        cfr.Engine(method, checkpoint=path, **{"generations": 2} | options).fit(*data)
    assert str(path) in str(refusal.value)
    assert path.read_bytes() == content


@settings(max_examples=40, derandomize=True, deadline=None)
@given(share=st.floats(0, 0.999), cut=st.booleans())
def test_any_damage_is_refused(content, tmp_path_factory, share, cut):
    at = int(share**4 * len(content))
    damaged = content[:at] + (b"" if cut else bytes([content[at] ^ 1]) + content[at + 1 :])
    assert_refused(tmp_path_factory.mktemp("damaged") / "state", damaged, "damaged")


def test_another_run_is_refused(content, tmp_path):
    path, nudged = tmp_path / "state", X.copy()
    nudged[77, 1] *= 1 + 1e-15
    assert_refused(path, content, "its data", data=(nudged, Y))
    assert_refused(path, content, "its data", data=(X, Y, np.arange(150.0)))
    assert_refused(path, content, "its option seed", seed=1)
    assert_refused(path, content, "its option generations", generations=3)
    assert_refused(path, content, "its method", "gp")
    assert_refused(path, content.replace(b"checkpoint 2 ", b"checkpoint 3 "), "upgrade")
    assert_refused(path, b"x,y\n1,2\n", "no checkpoint")


def test_another_loss_is_refused(tmp_path):
    path = tmp_path / "state"
    cfr.Engine(generations=2, checkpoint=path, loss=lambda y, p: (y - p) ** 2).fit(X, Y)
    assert_refused(path, path.read_bytes(), "its loss", loss=lambda y, p: abs(y - p))


def test_a_place_that_cannot_be_written_is_refused_at_once(tmp_path):
    with pytest.raises(cfr.InputError, match="can't write"):
        cfr.Engine(generations=10**9, checkpoint=tmp_path / "absent" / "state").fit(X, Y)


@pytest.mark.parametrize("method", METHODS)
def test_a_full_disk_loses_nothing(method, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "state"
    engine = cfr.Engine(method, effort=0.2, checkpoint=path, checkpoint_every=0)
    engine.fit(X, Y, progress=stop_after(1))
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.warns(SearchWarning, match="No space left"):
        result = engine.fit(X, Y)
    assert result.model == cfr.Engine(method, effort=0.2).fit(X, Y).model
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_signal_and_then_the_same_command(sent, tmp_path):
    np.savetxt(
        tmp_path / "data.csv", np.column_stack([X, Y]), delimiter=",", header="a,b,c,y", comments=""
    )
    command = [sys.executable, "-m", "cfr", "auto", "data.csv", "--json", "--effort", "0.8"]
    every = "0.05" if sent == signal.SIGKILL else "1000"
    command += ["--checkpoint", "state", "--checkpoint-every", every]
    path = tmp_path / "state"
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None and not path.exists():
            time.sleep(0.01)
        time.sleep(0.2)
        process.send_signal(sent)
        printed = process.communicate()[0]
    if sent != signal.SIGKILL and process.returncode:
        assert json.loads(printed)["stop_reason"] == "interrupted"
        assert cfr.load(path).formula() == json.loads(printed)["formula"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    whole = cfr.Engine("auto", effort=0.8).fit(X, Y, names=["a", "b", "c"])
    assert json.loads(ended.stdout)["formula"] == whole.model.formula()


@pytest.mark.parametrize(
    ("limits", "reason"),
    [
        ({"time_limit": 0.2}, "time"),
        ({"time_limit": 0.2, "generations": 10**9}, "time"),
        ({"time_limit": 600, "effort": 0.02}, "work"),
    ],
)
def test_an_ended_run_takes_no_more_steps_and_keeps_its_reason(limits, reason, tmp_path):
    engine = cfr.Engine("gp", checkpoint=tmp_path / "state", **limits)
    first, again = engine.fit(X, Y), engine.fit(X, Y)
    assert (again.steps, again.stop_reason) == (first.steps, reason)


def test_the_loss_sees_only_the_rows_that_count(tmp_path):
    def loss(y, prediction):
        return np.ones(149) * (y - prediction) ** 2

    engine = cfr.Engine(generations=2, loss=loss, checkpoint=tmp_path / "state")
    assert engine.fit(X, Y, weights=np.arange(150.0)).steps == 2


def test_an_ended_beam_search_saves_no_candidates(tmp_path):
    engine = cfr.Engine("grammar", effort=0.4, checkpoint=tmp_path / "state")
    engine.fit(X, Y)
    assert (tmp_path / "state").stat().st_size < 100_000
