"""Awkward column names stay distinct, and stay text, in every export and file."""

import os
import re
import shutil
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

from cfr.errors import InputError
from cfr.export import c_function
from cfr.expression.names import is_safe, safe_names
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
        ("2019", "x_{0}"),
        ("", "x_{0}"),
        ("温度", "x_{0}"),
        ("∆T", r"\Delta\text{T}"),
        ("x′", r"\text{x}{{}'}"),
        ("ħ", r"\hbar"),
        ("ṁ", r"\text{\.{m}}"),
        ("σ̂", r"\hat{\sigma}"),
        ("łódź", r"\text{{\l}\'{o}d\'{z}}"),
    ],
)
def test_names_in_latex(name, latex):
    assert model_of(name, [name]).formula("latex") == latex


def test_latex_keeps_an_exponent_apart_from_a_name():
    assert model_of(("square", "√s"), ["√s"]).formula("latex") == r"\left(\surd\text{s}\right)^{2}"


def test_latex_keeps_lookalike_names_apart():
    names = ["beta", "β", "x0", "x_0", "温", "度", "x5"]
    assert len({model_of(name, names).formula("latex") for name in names}) == len(names)


@quick(100)
@given(st.text("ab $%&#_{}^~\\<\n", max_size=8))
def test_latex_leaves_no_special_character_live(name):
    latex = model_of(name, [name]).formula("latex")
    rest = re.sub(r"^x_|\\(text|backslash|sim|hat|[ #$%&_{}])", "", latex)
    assert not set(rest) & set("$%&#_^~\\\n")
    assert rest.count("{") == rest.count("}")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_pdflatex_sets_any_name(tmp_path):
    signs = [chr(code) for code in [*range(0x2400), *range(0x2400, 0x1F700, 97)]]
    names = [*AWKWARD, "∆T", "x′", "√s", "ħ", "łódź", *(f"a{sign}{sign}" for sign in signs)]
    formulas = {model_of(("square", name), [name]).formula("latex") for name in names}
    body = "".join(f"${formula}$\\par\n" for formula in sorted(formulas))
    head = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "names.tex").write_text(head + body + r"\end{document}", encoding="ascii")
    command = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=batchmode", "names.tex"]
    status = subprocess.run(command, cwd=tmp_path, capture_output=True).returncode
    log = (tmp_path / "names.log").read_text(errors="replace")
    assert (status, "Missing character" in log) == (0, False), log[-1000:]


@pytest.mark.parametrize("compiler", ["cc -xc", "c++ -xc++ -std=gnu++20"])
def test_no_word_of_the_headers_breaks_the_c_export(compiler):
    def run(flags, text):
        command = [*compiler.split(), *flags, "-"]
        return subprocess.run(command, input=text, capture_output=True, encoding="utf-8")

    header = run(["-E", "-dD", "-P"], "#include <math.h>").stdout
    keywords = "new this delete class template operator private xor compl co_await requires export"
    words = {*re.findall(r"\b[A-Za-z]\w*", header), *keywords.split(), *AWKWARD}
    source = "".join(
        c_function(model_of(("div0", ("exp", word), word), [word]), f"model{index}")
        for index, word in enumerate(sorted(words))
    )
    assert len(words) > 200
    assert run(["-fsyntax-only"], source).stderr[:1000] == ""


@pytest.mark.parametrize("name", ["new", "main", "y1", "expf", "sqrtl", "j0f"])
def test_the_c_function_has_no_name_that_is_taken(name):
    with pytest.raises(InputError, match="C function"):
        c_function(model_of("x"), name)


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
