"""Awkward column names stay distinct, and stay text, in every export and file."""

import os
import re
import subprocess
import sys
from functools import reduce

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from model_kit import by_c, by_numpy, by_sympy, model_of, quick
from numpy.testing import assert_allclose

from cfr.names import is_safe, safe_names
from cfr.storage import load

AWKWARD = [
    *["N", "E", "I", "S", "e", "pi", "beta", "gamma", "lambda", "lambda_", "None", "sqrt", "abs"],
    *["double", "M_PI", "linux", "inputs", "y1", "_Bool", "__debug__", "rain_%", "rain", "a b"],
    *["a_b", "a  b", "T (K)", "\N{MICRO SIGN}", "μ", "β", "ﬁ", "fi", "温度", "größe", "m²", ""],
    *[" ", "x0", "x_0", "2019", "1st", "*/ x", "a\nb", "back\\", "??/", "=A1", "$}{#&^~"],
]


def weighted_sum(names):
    terms = [("mul", weight + 1.5, name) for weight, name in enumerate(names)]
    return model_of(("sqrt", reduce(lambda a, b: ("add", a, b), terms)), names, target="*/\n\\")


def test_ordinary_names_stay():
    names = ("x", "x0", "T", "y1", "time", "Wall_Area", "alpha", "θ", "größe")
    model = weighted_sum(names)
    assert (model.symbols, model.legend) == (names, {})


def test_legend_lists_the_renamed_columns_only():
    model = weighted_sum(["a b", "a_b", "T (K)", "lambda", "", "2nd", "x"])
    expected = {"a_b_": "a b", "T_K": "T (K)", "lambda_": "lambda", "x4": "", "x_2nd": "2nd"}
    assert model.legend == expected


def test_awkward_names_evaluate_and_reload(tmp_path):
    model = weighted_sum(AWKWARD)
    X = np.random.default_rng(1).random((4, len(AWKWARD)))
    for values in (by_numpy(model, X), by_sympy(model, X), *by_c([model], X, tmp_path)):
        assert_allclose(values, model.predict(X), rtol=1e-13)
    assert {str(s) for s in sympy.sympify(model.formula()).free_symbols} == set(model.symbols)
    model.save(tmp_path / "model.json")
    assert load(tmp_path / "model.json").names == tuple(AWKWARD)


def test_no_name_of_sympy_is_safe():
    assert list(filter(is_safe, sympy.__all__)) == []


@quick(200)
@given(st.lists(st.text(max_size=4) | st.sampled_from(AWKWARD), unique=True, max_size=8))
def test_python_reads_any_names_back_as_distinct_symbols(names):
    symbols = safe_names(names)
    assert compile(f"[{', '.join(symbols)}]", "", "eval").co_names == symbols


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("x0", "x_{0}"),
        ("x_12", "x_{12}"),
        ("E", "E"),
        ("lambda", r"\lambda"),
        ("β2", r"\beta_{2}"),
        ("\N{MICRO SIGN}", r"\mu"),
        ("rain_%", r"\text{rain\_\%}"),
        ("T (K)", r"\text{T (K)}"),
        ("d (µm²)", r"\text{d (}\mu\text{m}{{}^2}\text{)}"),
        (r"\input{a}", r"\backslash\text{input\{a\}}"),
        ("a\n\nb", r"\text{a b}"),
        ("2019", r"\text{x\_2019}"),
        ("", r"\text{x0}"),
    ],
)
def test_names_in_latex(name, latex):
    assert model_of(name, [name]).formula("latex") == latex


def test_latex_keeps_lookalike_names_apart():
    names = ["beta", "β", "x0", "x_0"]
    assert len({model_of(name, names).formula("latex") for name in names}) == len(names)


@quick(100)
@given(st.text("ab $%&#_{}^~\\<\n", max_size=8))
def test_latex_leaves_no_special_character_live(name):
    latex = model_of(name, [name]).formula("latex")
    rest = re.sub(r"\\(text|backslash|sim|hat|[ #$%&_{}])", "", latex)
    assert not set(rest) & set("$%&#_^~\\\n")
    assert rest.count("{") == rest.count("}")


def test_ascii_locale_without_sympy(tmp_path):
    model = weighted_sum(AWKWARD)
    model.save(tmp_path / "in.json")
    script = """
import sys
from cfr.export import FORMATS
from cfr.storage import load, write_text_atomically
model = load("in.json")
model.save("out.json")
texts = {format: model.formula(format) for format in FORMATS}
write_text_atomically("formula.txt", texts["python"])
assert "sympy" not in sys.modules
"""
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | locale, check=True
    )
    assert load(tmp_path / "out.json") == model
    assert (tmp_path / "formula.txt").read_text(encoding="utf-8") == model.formula()
