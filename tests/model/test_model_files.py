"""Saving and loading in our own format, and refusing what is not a model."""

import errno
import json
import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from model_kit import fraction_model, model_of, quick
from numpy.testing import assert_array_equal

from cfr.errors import InputError
from cfr.export import FORMATS
from cfr.model import Poles
from cfr.storage import load, load_models, save_models, solution_text

SAMPLE = Path(__file__).with_name("format_1.json")


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    """A path for the examples of a property to share."""
    return tmp_path_factory.mktemp("files") / "model.json"


def test_version_1_loads_and_predicts():
    X = [[2.0, 4.0], [10.0, 1.0]]
    root, chosen = load_models(SAMPLE)
    assert_array_equal(root.predict(X), [2.0, 1.0])
    assert_array_equal(chosen.predict(X), [2.5, 2.0])
    assert load(SAMPLE) == chosen
    assert (chosen.names, chosen.target) == (("T (K)", "p"), "rate")
    assert (chosen.poles, chosen.fraction.depth) == (Poles("inside", (5.5, 2.0)), 1)
    assert chosen.ranges.tolist() == [[1, 10], [0, 9]]


@pytest.mark.parametrize(
    "model",
    [
        model_of(("add", ("mul", 5e-324, "x"), ("sin", -0.0))),
        model_of(3.0, [], ranges=np.zeros((0, 2))),
        fraction_model(depth=2),
        fraction_model(base=np.e, rounding=3),
    ],
)
def test_round_trip_is_exact_under_any_extension(model, tmp_path):
    model.save(str(tmp_path / "model.csv"))
    loaded = load(tmp_path / "model.csv")
    assert (loaded, loaded.formula()) == (model, model.formula())


def test_a_front_keeps_its_order_and_its_choice(tmp_path):
    front = [model_of(1.0), model_of("x"), fraction_model()]
    save_models(tmp_path / "front.json", front, chosen=1)
    assert load_models(tmp_path / "front.json") == front
    assert load(tmp_path / "front.json") == front[1]
    with pytest.raises(InputError, match="model 3 of 3"):
        save_models(tmp_path / "front.json", front, chosen=3)


def test_a_failed_save_leaves_the_older_file_and_no_litter(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "model.json"
    model_of("x").save(path)
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="No space left"):
        model_of("z").save(path)
    assert load(path) == model_of("x")
    assert list(tmp_path.iterdir()) == [path]


def test_a_saved_file_has_normal_permissions(tmp_path):
    (tmp_path / "plain").touch()
    model_of("x").save(tmp_path / "model")
    assert (tmp_path / "model").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_saving_through_a_link_keeps_the_link(tmp_path):
    (tmp_path / "link").symlink_to("model")
    model_of("x").save(tmp_path / "link")
    assert load(tmp_path / "model") == model_of("x")


@pytest.mark.parametrize(("name", "cause"), [(".", "folder"), ("absent/model", "No such file")])
def test_saving_in_a_bad_place(name, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        model_of("x").save(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "cut short"),
        (SAMPLE.read_bytes()[:200], "cut short"),
        (SAMPLE.read_bytes().replace(b'"version": 1', b'"version": 3'), "version 3.*upgrade"),
        (SAMPLE.read_bytes().replace(b"sqrt", b"exec"), "unknown node.*exec"),
        (SAMPLE.read_bytes().replace(b"0.5]", b"NaN]"), "not finite"),
        (SAMPLE.read_bytes().replace(b'"chosen": 1', b'"chosen": -1'), "chosen"),
        (SAMPLE.read_bytes().replace(b"cfr-model", b"other"), "not a model file"),
        (b'{"name": "package"}', "not a model file"),
        (b"[1, 2]", "not a model file"),
        (b"depth 1\n1.5 2\n0 1\n", "plain-text solutions of older CFR versions"),
        (pickle.dumps({"a": 1}), "not JSON"),
        (b'{"a":' * 100_000, "malformed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name_and_cause(content, cause, tmp_path):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.json .*{cause}"):
        load(tmp_path / "bad.json")


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.json: No such file"):
        load(tmp_path / "absent.json")


def good_texts():
    scores = {"seed": 1, "objective": "mse", "error": 1.0, "fitness": 1.0, "penalty": 0.1}
    ours = solution_text(fraction_model(0, base=2.0, names=["x"]), **scores)
    theirs = {key: value for key, value in json.loads(ours).items() if key != "format"}
    return st.sampled_from([SAMPLE.read_text(), ours, json.dumps(theirs)])


def places(value):
    """Every (container, key) in a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def refusal(path):
    """Why the file is refused, or nothing if it gives a model that works."""
    try:
        model = load(path)
    except InputError as error:
        return str(error)
    assert model.predict(np.ones((2, len(model.names)))).shape == (2,)
    assert all(model.formula(format) for format in FORMATS)
    model.save(path)
    assert load(path) == model
    return ""


JUNK = st.recursive(
    st.sampled_from([None, True, -1, 0, 1, 2, 10**400, 2**40, 0.5, np.nan, np.inf, "", "add"])
    | st.text(max_size=3),
    lambda items: st.lists(items, max_size=3) | st.dictionaries(st.just("status"), items),
    max_leaves=4,
)


@quick(400)
@given(st.deferred(good_texts), st.data())
def test_damaged_structure_gives_a_model_or_one_line(scratch, text, data):
    document = json.loads(text)
    found = list(places(document))
    container, key = found[data.draw(st.integers(0, len(found) - 1))]
    if data.draw(st.booleans()):
        container[key] = data.draw(JUNK)
    else:
        del container[key]
    scratch.write_text(json.dumps(document))
    assert len(refusal(scratch).splitlines()) <= 1


@quick(200)
@given(st.deferred(good_texts), st.data(), st.binary(max_size=3), st.integers(0, 20))
def test_damaged_bytes_give_a_model_or_one_line(scratch, text, data, inserted, lost):
    start = data.draw(st.integers(0, len(text)))
    scratch.write_bytes(text[:start].encode() + inserted + text[start + lost :].encode())
    assert len(refusal(scratch).splitlines()) <= 1
