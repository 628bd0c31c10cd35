"""A checkpoint whose state can't be used goes on from its model, and never crashes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from checkpoint_kit import RUNS, X, Y, stop_after

import cfr
from cfr.errors import SearchWarning
from cfr.searches.methods import METHODS
from cfr.storage import checkpoints

MORE_RUNS = RUNS | {
    "logarithm": ("cfr", {"type": "logarithm", "generations": 40}),
    "runs and folds": ("gp", {"runs": 2, "rounds": 2, "folds": 2, "generations": 10}),
    "auto's template": ("auto", {"template": "x2*f(x0/x1) + c", "effort": 0.1}),
}
LOST = "resumed from the best model"


def edit(path, **changes):
    checkpoints.write(path, replace(checkpoints.parse(path, path.read_bytes()), **changes))


def loss_of(model, result, X=X, y=Y):
    """Under the noise that the result assumes."""
    residuals = result.noise.residuals(y, model.predict(X))
    return np.mean(np.delete(residuals, result.outliers) ** 2)


def assert_kept(saved, result, X=X, y=Y):
    entries = [entry for entry in result.front if entry.size <= saved.size]
    assert loss_of(entries[-1].model, result, X, y) <= loss_of(saved, result, X, y) * (1 + 1e-6)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(("method", "effort"), [("cfr", 1), ("auto", 0.2)])
def test_the_sample_of_each_format_goes_on(version, method, effort, tmp_path):
    sample = Path(__file__).with_name(f"{method}-{version}.checkpoint")
    (tmp_path / "state").write_bytes(sample.read_bytes())
    x = np.arange(1.0, 21.0)
    y = x * x % 7
    result = cfr.Engine(method, effort=effort, checkpoint=tmp_path / "state").fit(x, y)
    assert result.stop_reason in ("work", "converged")
    assert (LOST if version == 1 else "resumed") in result.notices[0]
    assert_kept(cfr.load(sample), result, x, y)


@pytest.mark.parametrize("name", MORE_RUNS)
def test_another_version_goes_on_from_the_model(name, tmp_path):
    method, options = MORE_RUNS[name]
    path = tmp_path / "state"
    engine = cfr.Engine(method, checkpoint=path, **options)
    saved = engine.fit(X, Y).model
    edit(path, version="another")
    result = engine.fit(X, Y, progress=lambda at: at.model is None)
    assert LOST in result.notices[0]
    assert_kept(saved, result)


@pytest.mark.parametrize("name", ["cfr", "gp", "template", "mcts", "auto"])
def test_the_search_builds_on_the_model_and_can_be_resumed_again(name, tmp_path):
    method, options = RUNS[name]
    path, copy = tmp_path / "state", tmp_path / "copy"
    first = cfr.Engine(method, checkpoint=path, **options).fit(X, Y)
    edit(path, version="another")
    copy.write_bytes(path.read_bytes())
    whole = cfr.Engine(method, checkpoint=copy, **options).fit(X, Y)
    # The two losses may be under different noise.
    begun, saved = (np.mean((each.model.predict(X) - Y) ** 2) for each in (whole.history[0], first))
    assert begun < 1.5 * saved
    engine = cfr.Engine(method, checkpoint=path, **options)
    engine.fit(X, Y, progress=stop_after(whole.steps / 2))
    assert engine.fit(X, Y).front == whole.front


def test_the_old_file_stays_until_there_is_a_new_state(tmp_path):
    class Stop(Exception):
        pass

    def loss(y, prediction):
        calls.append(path.exists() and path.read_bytes())
        if len(calls) == limit:
            raise Stop
        return (y - prediction) ** 2

    path, calls, limit = tmp_path / "state", [], None
    engine = cfr.Engine("gp", generations=2, loss=loss, checkpoint=path, checkpoint_every=0)
    engine.fit(X, Y)
    edit(path, version="another")
    before, calls, limit = path.read_bytes(), [], 20
    with pytest.raises(Stop):
        engine.fit(X, Y)
    assert {*calls, path.read_bytes()} == {before}


@pytest.mark.parametrize("given", [{}, {"population": 48}, {"population": 16}])
@pytest.mark.parametrize("has_defaults", [True, False], ids=["format 2", "format 1"])
def test_a_changed_default_refuses_nothing(given, has_defaults, tmp_path, monkeypatch):
    path = tmp_path / "state"
    saved = cfr.Engine("gp", generations=5, checkpoint=path, **given).fit(X, Y).model
    if not has_defaults:
        edit(path, defaults={}, version="")
    options = [
        replace(option, default=16) if option.name == "population" else option
        for option in METHODS["gp"].options
    ]
    monkeypatch.setattr("cfr.options.gp.OPTIONS", options)
    result = cfr.Engine("gp", generations=5, checkpoint=path, **given).fit(X, Y)
    # The state is still good if the population is the same.
    assert (LOST in result.notices[0]) == (not given or not has_defaults)
    assert_kept(saved, result)
    with pytest.raises(cfr.InputError, match="differs in its option generations"):
        cfr.Engine("gp", generations=6, checkpoint=path, **given).fit(X, Y)


def test_a_team_begins_again_with_a_warning(tmp_path):
    engine = cfr.Engine("gp", generations=2, checkpoint=tmp_path / "state")
    first = engine.fit_team(X, 2, target=X[:, :2] ** 2)
    edit(tmp_path / "state", version="another")
    with pytest.warns(SearchWarning, match="begins again"):
        assert engine.fit_team(X, 2, target=X[:, :2] ** 2).team == first.team


@pytest.mark.parametrize("name", RUNS)
def test_any_change_to_a_state_is_caught_or_harmless(name, tmp_path):
    method, options = RUNS[name]
    path = tmp_path / "state"
    engine = cfr.Engine(method, checkpoint=path, threads=1, **options)
    engine.fit(X[:30], Y[:30], progress=stop_after(2))
    saved = checkpoints.parse(path, path.read_bytes())
    rng = np.random.default_rng(0)
    for trial in range(6):
        state = bytearray(saved.states[0])
        if trial == 0:
            del state[-1]
        for at in (len(state) * rng.random(trial) ** 4).astype(int):
            state[at] = rng.choice([0, 1, 127, 255])
        checkpoints.write(path, replace(saved, states=[bytes(state)]))
        result = engine.fit(X[:30], Y[:30], progress=lambda _: False)
        assert trial > 0 or "fails its checks" in result.notices[0]
        assert result.chosen.loss == pytest.approx(loss_of(result.model, result, X[:30], Y[:30]))


@pytest.mark.parametrize(
    "change", [{"breadth": 0}, {"seconds": -1}, {"identity": []}, {"origin": {"names": 3}}]
)
def test_a_damaged_header_is_refused(change, tmp_path):
    engine = cfr.Engine(generations=2, checkpoint=tmp_path / "state")
    engine.fit(X, Y)
    edit(tmp_path / "state", **change)
    with pytest.raises(cfr.InputError, match="damaged"):
        engine.fit(X, Y)
