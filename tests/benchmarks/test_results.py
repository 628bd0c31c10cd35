"""The docs' figures are those of the results file."""

import json
import shutil

import numpy as np
import pytest

import full_run
import make_docs

RESULTS = json.loads(make_docs.RESULTS.read_text("utf-8"))


@pytest.mark.parametrize("page", make_docs.PAGES, ids=lambda page: "/".join(page.parts[-2:]))
def test_a_page_is_in_step_with_the_results(page):
    text = page.read_text("utf-8")
    assert text == make_docs.rendered(text, RESULTS), "run benchmarks/make_docs.py"
    later = {name: section | {"version": "9.9"} for name, section in RESULTS.items()}
    assert text != make_docs.rendered(text, later)


def test_each_result_is_of_a_section_and_each_section_is_shown():
    assert set(RESULTS) <= set(full_run.SECTIONS)
    text = "".join(page.read_text("utf-8") for page in make_docs.PAGES)
    commands = [part.partition("`")[0] for part in text.split("full_run.py DATA ")[1:]]
    assert set(full_run.SECTIONS) <= set(" ".join(commands).split())


def test_recording_a_section_leaves_the_others(tmp_path):
    path = shutil.copy(make_docs.RESULTS, tmp_path / "results.json")
    figures = {"count": np.int64(3), "shares": np.array([1 / 3]), "kept": np.True_}
    full_run.record("nist", {"figures": figures}, path)
    recorded = {"figures": {"count": 3, "shares": [0.3333], "kept": True}}
    assert json.loads(path.read_text("utf-8")) == RESULTS | {"nist": recorded}


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.002149, "0.0021"), (9.96, "10"), (157.4, "157"), (1e6, "1,000,000"), (None, "")],
)
def test_numbers_keep_two_digits_and_their_whole_part(value, text):
    assert make_docs.number(value) == text
