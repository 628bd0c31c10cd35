"""A real scheduler and two worker processes, on loopback."""

import copy
import json
import os
import pickle
import platform
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import distributed
import pytest
from repeats_kit import METHODS, X, Y, essence, fit
from sklearn.base import clone

import cfr
import cfr.repeats.cluster
from cfr import _core
from cfr.cli import main
from cfr.sklearn import SymbolicRegressor

ROOT = Path(__file__).parents[2]
ENDLESS = {"effort": None, "generations": 10**9}


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def busy(client):
    return sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())


@pytest.mark.parametrize("method", METHODS)
def test_a_cluster_gives_the_local_result(client, method):
    options = {"runs": 2, "rounds": 2} | ({"folds": 2} if method == "cfr" else {})
    assert essence(fit(method, cluster=client, **options)) == essence(fit(method, **options))


def test_one_run_is_the_plain_fit_even_from_a_start(client):
    start = fit("gp").model
    nodes = start.expression.nodes
    constants = [i for i, (kind, _) in enumerate(nodes) if kind == "constant"]
    start = cfr.Model(_core.Expression(nodes, constants), start.names)
    assert essence(fit("gp", cluster=client, start=start)) == essence(fit("gp", start=start))


def test_data_reaches_each_worker_once_and_nothing_stays(client):
    def count_arrivals(dask_worker):
        from cfr.data import Dataset

        dask_worker.arrivals = []
        Dataset.__setstate__ = lambda data, state: (
            dask_worker.arrivals.append(state["X"].shape),
            vars(data).update(state),
        )

    client.run(count_arrivals)
    fit(cluster=client, runs=4, rounds=2, folds=4, generations=1)
    assert [*client.run(lambda dask_worker: dask_worker.arrivals).values()] == [[X.shape]] * 2
    scheduler = client.cluster.scheduler
    wait_until(lambda: "cfr" not in str([*scheduler.tasks, *scheduler.task_metadata]))


def test_lambdas_and_their_exceptions(client):
    options = {"runs": 2, "generations": 2, "loss": lambda y, p: abs(y - p) ** 1.5}
    assert essence(fit(cluster=client, **options)) == essence(fit(**options))
    with pytest.raises(TimeoutError, match="mine"):
        fit(cluster=client, runs=3, loss=lambda y, p: exec("raise TimeoutError('mine')"))
    lock = threading.Lock()
    with pytest.raises(cfr.InputError, match="can't be sent"):
        fit(cluster=client, loss=lambda y, p: lock and y - p)


def test_ctrl_c_stops_the_remote_jobs(client):
    sent = []

    def progress(at):
        if at.model and not sent:
            sent.append(signal.raise_signal(signal.SIGINT))

    result = fit(cluster=client, runs=5, progress=progress, **ENDLESS)
    assert (result.stop_reason, len(result.runs)) == ("interrupted", 2)
    wait_until(lambda: not busy(client))


def test_the_jobs_of_a_killed_client_stop(client):
    code = f"from repeats_kit import fit; fit(cluster={client.scheduler.address!r}, **{ENDLESS})"
    with subprocess.Popen([sys.executable, "-c", code], cwd=Path(__file__).parent) as process:
        try:
            wait_until(lambda: any("run1" in str(keys) for keys in client.processing().values()))
        finally:
            process.kill()
    wait_until(lambda: not busy(client))


def test_no_client_is_closed_or_kept(client):
    engine = cfr.Engine(cluster=client, runs=2, generations=1)
    result = pickle.loads(pickle.dumps(engine.fit(X, Y)))
    assert client.status == "running"
    assert result.options["cluster"] == client.scheduler.address
    assert copy.deepcopy(pickle.loads(pickle.dumps(engine))).fit(X, Y).model == result.model
    options = {"cluster": client, "runs": 2, "generations": 1}
    estimator = clone(SymbolicRegressor("cfr", random_state=13, options=options)).fit(X, Y)
    assert pickle.loads(pickle.dumps(estimator)).formula_ == result.model.formula()


def test_a_checkpoint_moves_between_a_cluster_and_here(client, tmp_path):
    options = {"runs": 6, "rounds": 2, "effort": 0.05}
    path = tmp_path / "state"
    first = fit(cluster=client, checkpoint=path, progress=lambda at: at.done < 0.2, **options)
    assert first.stop_reason == "interrupted"
    assert list(tmp_path.iterdir()) == [path]
    resumed = fit(checkpoint=path, **options)
    assert resumed.runs[0].seconds == first.runs[0].seconds
    assert essence(resumed) == essence(fit(**options))


def test_the_command_line(client, tmp_path, capsys):
    words = ["gp", str(ROOT / "TestData/Argon.csv"), "--ngen", "2", "--runs", "2", "--json"]
    fronts = []
    for more in ([], ["--cluster", client.scheduler.address]):
        assert main([*words, *more, "--out-dir", str(tmp_path)]) == 0
        fronts.append(json.loads(capsys.readouterr().out)["front"])
    assert fronts[0] == fronts[1]


def test_another_version_is_refused(client, monkeypatch):
    monkeypatch.setattr(cfr.repeats.cluster, "__version__", "99")
    with pytest.raises(cfr.InputError, match=r"worker .* has cfr .* this is cfr 99"):
        fit(cluster=client, runs=2)


def test_another_python_is_refused_before_it_gets_any_code(client, monkeypatch):
    def pose(dask_worker):
        dask_worker.own_version = platform.python_version
        platform.python_version = lambda: "3.99.0"

    client.run(pose)
    sent, dumps = [], distributed.client.dumps
    monkeypatch.setattr(
        distributed.client, "dumps", lambda value: sent.append(value) or dumps(value)
    )
    monkeypatch.setattr(client, "scatter", sent.append)
    try:
        with pytest.raises(cfr.InputError, match=r"has Python 3\.99, and this is Python 3\.1"):
            fit(cluster=client, runs=2, loss=lambda y, p: abs(y - p))
        assert platform.python_version in sent
        pickle.dumps(sent)  # Plain pickle refuses a function that it can't send by name.
    finally:
        client.run(lambda dask_worker: setattr(platform, "python_version", dask_worker.own_version))


@pytest.fixture
def pause(client):
    """Pauses workers through Dask's own monitor, by a threshold below any use of memory."""
    scheduler = client.cluster.scheduler

    def set_threshold(share, dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = share

    def pause(*workers):
        client.run(set_threshold, 1e-9, workers=workers)
        wait_until(lambda: not {each.address for each in scheduler.running} & set(workers))

    yield pause
    client.run(set_threshold, 0.8)
    wait_until(lambda: len(scheduler.running) == len(scheduler.workers))


@pytest.mark.parametrize("step", ["nthreads", "scatter", "submit"])
def test_a_paused_workers_jobs_go_to_another(client, pause, monkeypatch, step):
    victim, original = min(client.nthreads()), getattr(client, step)

    def pausing_first(*arguments, **keywords):
        if step == "nthreads" or keywords.get("workers") == [victim]:
            pause(victim)
        return original(*arguments, **keywords)

    monkeypatch.setattr(client, step, pausing_first)
    monkeypatch.setattr("cfr.repeats.runner._MOST_LOSSES", 1)
    result = fit(cluster=client, runs=4, progress=lambda at: at.seconds < 30)
    assert essence(result) == essence(fit(runs=4))


def test_paused_workers_finish_what_they_have_begun(client, pause, monkeypatch, tmp_path):
    monkeypatch.setattr(cfr.repeats.cluster, "_WITHOUT_WORKERS", 0.3)
    begun, release, paused_at = tmp_path / "begun", tmp_path / "release", []

    def loss(y, prediction):
        begun.touch()
        while not release.exists():
            time.sleep(0.02)
        return (y - prediction) ** 2

    def progress(at):
        if begun.exists() and not paused_at:
            pause(*client.nthreads())
            paused_at.append(time.monotonic())
        if paused_at and time.monotonic() > paused_at[0] + 1:
            release.touch()

    try:
        result = fit(cluster=client, rounds=2, generations=1, loss=loss, progress=progress)
    finally:
        release.touch()
    assert (result.stop_reason, len(result.runs)) == ("interrupted", 1)
    assert "only paused workers" in result.notices[0]


def test_a_killed_worker_changes_nothing(client):
    pids, killed = client.run(os.getpid), []

    def progress(at):
        working = [worker for worker, keys in client.processing().items() if "run" in str(keys)]
        if at.done > 0.2 and working and not killed:
            killed.append(working[0])
            os.kill(pids[working[0]], signal.SIGKILL)

    options = {"runs": 4, "rounds": 2, "effort": 0.15}
    result = fit("gp", cluster=client, progress=progress, **options)
    assert killed[0] not in client.nthreads()
    assert essence(result) == essence(fit("gp", **options))


def test_no_scheduler_no_workers_and_no_dask(monkeypatch):
    monkeypatch.setattr(cfr.repeats.cluster, "_CONNECTING", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{deaf.getsockname()[1]}", "127.0.0.1:x"):
            with pytest.raises(cfr.InputError, match="no Dask scheduler answers"):
                fit(cluster=address)
    monkeypatch.undo()
    monkeypatch.setattr(cfr.repeats.cluster, "_WITHOUT_WORKERS", 0.2)
    with local_cluster(0) as empty:
        with pytest.raises(cfr.InputError, match="no workers"):
            fit(cluster=empty)
        monkeypatch.delitem(sys.modules, "cfr.repeats.cluster")
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(cfr.InputError, match="pip install distributed"):
            fit(cluster=empty)


@pytest.mark.parametrize("name", ["one_node.sh", "many_nodes.sh", "many_nodes.py"])
def test_the_manual_shows_the_slurm_scripts_and_they_parse(name):
    script = ROOT / "examples/slurm" / name
    assert script.read_text() in (ROOT / "docs/cluster.md").read_text("utf-8")
    if script.suffix == ".sh":
        subprocess.run(["bash", "-n", script], check=True)
    else:
        compile(script.read_text(), name, "exec")
