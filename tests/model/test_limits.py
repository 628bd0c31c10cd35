"""What is past a limit is refused, and what is within it stays small."""

import tracemalloc
from functools import reduce

import numpy as np
import pytest
from model_kit import by_numpy, fraction_model, model_of
from numpy.testing import assert_array_equal

import cfr
from cfr import InputError, _core
from cfr.data import as_dataset
from cfr.export.symbolic import sympy_text
from cfr.expression.names import safe_names
from cfr.expression.parsing import parse_formula, parse_model
from cfr.report.digits import sample
from cfr.storage import files

X = ("variable", 0)


def of_nodes(nodes):
    return cfr.Model(_core.Expression(nodes), ["x"])


@pytest.mark.parametrize("parse", [parse_formula, lambda text: parse_model(text, ["x"])])
def test_a_formulas_length(parse):
    assert len(parse("x" + "+x" * 24_999)[0]) == 49_999
    with pytest.raises(InputError, match="limit is 50,000"):
        parse("x" + "+x" * 200_000)
    with pytest.raises(InputError, match="limit is 1,000,000"):
        parse("x" + " " * 10**6)


def test_the_number_of_parameters():
    text = "+".join(f"a{index}" for index in range(1_000))
    assert len(parse_model(text, ["x"]).places) == 1_000
    with pytest.raises(InputError, match="limit of 1,000"):
        parse_model(text + "+b", ["x"])
    wide = fraction_model(names=[f"x{column}" for column in range(400)])
    for use in (wide.with_uncertainty, lambda *rows: cfr.fit_formula(wide, *rows)):
        with pytest.raises(InputError, match="limit of 1,000"):
            use(np.ones((2, 400)), [1, 2])


def test_a_derivatives_size():
    with pytest.raises(InputError, match="500,000 nodes"):
        of_nodes([X, *[("sin", 0)] * 2_000]).derivative("x")


def test_a_wide_tables_sample_is_no_larger_than_the_table():
    data = as_dataset(np.random.default_rng(0).random((20, 2_000)), np.arange(20))
    tracemalloc.start()
    try:
        assert sample(data).y.tolist() == list(range(20))
        assert tracemalloc.get_traced_memory()[1] < 5 * data.X.nbytes
    finally:
        tracemalloc.stop()


def test_names_with_one_stem():
    assert safe_names(["a-", "a_2", "a+", "a*", "a/"]) == ("a", "a_2", "a_", "a_3", "a_4")


def test_nested_rounding():
    model = model_of(reduce(lambda u, _: ("round", ("mul", 1.3, u)), range(30), "x"), ["x"])
    rows = np.arange(-5.0, 5.0)[:, None]
    assert len(model.formula()) < 3_000
    assert_array_equal(by_numpy(model, rows), model.predict(rows))
    with pytest.raises(InputError, match="round is nested"):
        model.to_sympy()


def test_nesting_past_sympys_reach():
    with pytest.raises(InputError, match="too deeply for SymPy"):
        sympy_text(of_nodes([X, *[("sin", 0)] * 2_000]), None)


@pytest.mark.parametrize(
    "text",
    [
        "x + 1/exp(exp(exp(800)))",
        "x + sin(exp(1e17))",
        "x + floor(exp(1e17))",
        "x + floor(9.5)^floor(1e17)",
        "(((x + x)^1000)^1000)^1000",
    ],
)
def test_sympy_gets_no_number_without_end(text):
    assert len(sympy_text(of_nodes(parse_formula(text)[0].nodes), None)) < 100


def test_the_size_of_a_start():
    with pytest.raises(InputError, match="limit is 10,000"):
        cfr.Engine("gp", start="x0" + "+x0" * 5_000).fit([1, 2, 3], [1, 2, 3])


def test_a_model_files_size_and_nesting(tmp_path, monkeypatch):
    path = tmp_path / "model.json"
    of_nodes([X] * 10_001 + [("add", 0)] * 10_000).save(path)
    with pytest.raises(InputError, match="10,000 deep"):
        cfr.load(path)
    monkeypatch.setattr(files, "MAX_FILE_BYTES", path.stat().st_size - 1)
    with pytest.raises(InputError, match="past a model file's limits"):
        cfr.load(path)
    monkeypatch.undo()
    path.write_text("[" + "[]," * files.MAX_LISTS + "0]")
    with pytest.raises(InputError, match="3,000,000 lists"):
        cfr.load(path)
