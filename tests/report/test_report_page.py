"""The HTML page, from the command line and from Python."""

import csv
import json
import re
import shlex
from base64 import b64decode
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import cfr
from cfr.cli import main
from cfr.report import page
from cfr.report.fit_plot import FitPlot

AWKWARD = ["<script>alert(1)</script>", "T (K)", "$\\x$", "λ温度", 'a&amp;"\x01']
PLOTS = ["Fit", "Residuals", "Error against size", "Convergence"]
X = np.linspace(1, 5, 40)
Y = 3 + 8 / (1 + X) + np.random.default_rng(0).normal(0, 0.02, 40)


class Read(HTMLParser):
    """A page's tags, text and table rows, and the text in each plot."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text, self.rows, self.plots = set(), [], "", [], {}
        self.cell = False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.add(tag)
        self.links += [attrs[key] for key in ("src", "href") if key in attrs]
        if tag == "tr":
            self.rows.append([])
        elif tag == "td":
            self.rows[-1].append("")
            self.cell = True
        elif tag == "img":
            svg = ElementTree.fromstring(b64decode(attrs["src"].partition(",")[2]))
            texts = ["".join(each.itertext()) for each in svg.findall(".//{*}text")]
            self.plots[attrs["alt"].removeprefix("Plot: ")] = texts

    def handle_endtag(self, tag):
        self.cell &= tag != "td"

    def handle_data(self, data):
        self.text += data
        if self.cell:
            self.rows[-1][-1] += data

    def row(self, label):
        return next(row[1:] for row in self.rows if row[:1] == [label])


def read(path="Output/1/report.html"):
    return Read(Path(path).read_text("utf-8"))


def run(line, status=0):
    assert main(shlex.split(line)) == status


def write(path, columns):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])


def saved(result, *arrays, **keywords):
    result.save_report("page.html", *arrays, **keywords)
    return read("page.html")


@pytest.fixture(autouse=True)
def _data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("data.csv", {"y": Y, "x": X})


@pytest.fixture
def undrawn(monkeypatch):
    monkeypatch.setattr(page.Page, "_figure", lambda *_: "")


@pytest.mark.parametrize("command", ["--report -t", "auto --report", "gp --report"])
def test_a_page_agrees_with_the_json_and_stands_alone(command, capsys):
    run(f"{command} data.csv --effort 0.02 --test-fraction 0.25 --json")
    found, shown = json.loads(capsys.readouterr().out), read()
    assert list(shown.plots) == PLOTS
    assert {"train rows", "test rows", "95% prediction"} <= set(shown.plots["Fit"])
    errors = [found[part]["mse"] for part in ("train", "test")]
    assert list(map(float, shown.row("mse"))) == pytest.approx(errors, rel=1e-5)
    *_, on_front = (row for row in shown.rows if row[:1] == ["*"])  # Any rivals come before it.
    assert int(on_front[1]) == found["size"]
    for each in found["parameter_table"]:
        if each["determined"]:
            figures = [each["value"], each["standard_error"]]
            assert list(map(float, shown.row(each["name"]))) == pytest.approx(figures, rel=1e-2)
    assert "math" in shown.tags
    assert "script" not in shown.tags
    assert all(link.startswith("data:") for link in shown.links)
    assert not re.search(r"url\(|@import", shown.text)


@pytest.mark.usefixtures("undrawn")
@pytest.mark.parametrize("command", ["fit -a*x+b", "grammar", "mcts"])
@pytest.mark.parametrize("flag", ["--report", "--report copy.html", "--report=copy.html"])
def test_the_flag_may_stand_anywhere(command, flag, monkeypatch):
    monkeypatch.setattr("cfr.report.history.write_files", lambda *_, **__: None)
    before = Path("data.csv").read_bytes()
    words = [*command.split(), "data.csv", "--seed=1" if "fit" in command else "--effort=0.01"]
    for place in range(1, len(words) + 1):
        run(" ".join([*words[:place], flag, *words[place:]]))
        assert "math" in read(f"Output/{place}/report.html").tags
        assert Path("copy.html").exists() == ("copy" in flag)
    assert Path("data.csv").read_bytes() == before


def test_no_page_without_the_flag():
    run("fit a*x data.csv")
    assert not list(Path().rglob("*.html"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("auto data.csv --report=data.csv", "ends in .html"),
        ("auto table.html --report table.html", "overwrite the input"),
        ("auto data.csv --test table.html --report ./table.html", "overwrite the input"),
        ("auto --report table.html", "give one training file"),
        ("auto data.csv --report Output/1/a.html", "where other results go"),
        ("grammar data.csv --report a.html --list a.html", "both write"),
    ],
)
def test_a_copy_that_would_do_harm_is_refused(line, cause, capsys):
    before = Path("data.csv").read_bytes()
    Path("table.html").write_bytes(before)
    run(line, status=2)
    assert cause in capsys.readouterr().err
    assert Path("data.csv").read_bytes() == Path("table.html").read_bytes() == before


@pytest.mark.parametrize(("owner", "part"), [(FitPlot, "fit"), (page.Page, "_sections")])
def test_a_failure_to_draw_loses_nothing_else(owner, part, monkeypatch, capsys):
    monkeypatch.setattr(owner, part, lambda *_: 1 / 0)
    run("fit a*x data.csv --report --json")
    assert "division by zero" in json.loads(capsys.readouterr().out)["notices"][-1]
    assert cfr.load("Output/1/model.json").size == 3
    if owner is FitPlot:
        assert list(read().plots) == ["Residuals"]


@pytest.mark.parametrize("name", AWKWARD)
def test_names_stay_text(name):
    target = f"{name} out"
    result = cfr.Engine(effort=0.02).fit(X, pd.Series(Y, name=target), names=[name])
    shown = saved(result, X, Y)
    assert "script" not in shown.tags
    assert repr(target) in shown.text
    assert shown.row(name) == ["1", "5"]
    assert {each.replace("\x01", " ") for each in (name, target)} <= set(shown.plots["Fit"])


@pytest.mark.parametrize(
    ("y", "options"),
    [
        (np.zeros(40), {}),
        (2 * X, {}),
        (Y, {"loss": lambda y, predicted: (y - predicted) ** 2 - 100}),
        (Y * 1e-30, {"objective": "abserr"}),
    ],
    ids=["constant", "exact", "negative loss", "no uncertainty"],
)
def test_unusual_results(y, options):
    shown = saved(cfr.Engine("gp", effort=0.01, **options).fit(X, y), X, y)
    assert list(shown.plots) == PLOTS
    assert "Genetic programming" in shown.text


def test_a_fit_with_test_rows_where_it_has_no_value():
    fit = cfr.fit_formula("a*log(x) + b*exp(x) + c", X, Y, dy=0.02, names=["x"], fixed={"c": 7})
    shown = saved(fit, X, Y, dy=0.02, test=([-1, 2, 700, 800], [5, 5, 5, 5]))
    assert list(shown.plots) == PLOTS[:2]
    assert "no finite value on 2 test rows" in shown.text
    assert "test rows (3 off the plot)" in shown.plots["Residuals"]
    assert shown.row("c") == ["7", "fixed"]
    with pytest.raises(cfr.InputError, match="same dy"):
        fit.save_report("page.html", X, Y)


def test_a_long_table_makes_a_small_page():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 1, 200_000)
    y = 2 * x + rng.normal(0, 0.1, len(x))
    shown = saved(cfr.fit_formula("a*x0", x, y), x, y)
    assert "train rows (2,000 of 200,000)" in shown.plots["Fit"]
    assert Path("page.html").stat().st_size < 500_000


def spoilt():
    y = X**4 * np.exp(np.random.default_rng(0).normal(0, 0.02, 40))
    y[:5] *= [1, 1, 9, 1, 1]
    return y


@pytest.mark.parametrize("label", AWKWARD[:4])
def test_an_outlier_has_its_label_as_text_in_the_table_and_the_plots(label):
    names = [label if row == 2 else f"tube {row}" for row in range(40)]
    write("data.csv", {"<b>": names, "x": X, "y": spoilt()})
    run("fit a*x^p data.csv --obj auto --report")
    page = read()
    assert page.row("4")[0] == label
    assert not page.tags & {"script", "b"}
    assert "% of the value, with 1 outlier" in page.text
    assert all({label, "outliers"} <= set(page.plots[name]) for name in PLOTS[:2])


def test_from_python_outliers_go_by_index(undrawn):
    fit = cfr.fit_formula("a*x0^p", X, spoilt())
    page = saved(fit, X, spoilt())
    assert float(page.row("2")[0]) == pytest.approx(spoilt()[2], rel=1e-5)
    for text in (page.text, Read(fit._repr_html_()).text):
        assert "Parameters under the noise" in text
        assert str(fit.under_noise.noise) in text
    assert "by index from 0: 2." in fit._repr_html_()
    with pytest.raises(cfr.InputError, match="aren't the rows that it was fitted to"):
        saved(fit.under_noise, X[::-1], spoilt()[::-1])


def test_the_page_and_a_notebook_show_the_rivals(undrawn):
    x = np.linspace(1, 3, 10)
    y = np.log(x) + np.random.default_rng(0).normal(0, 0.08, 10)
    result = cfr.Engine("auto", objective="auto", effort=0.05).fit(x, y)
    assert result.rivals
    for shown in (saved(result, x, y), Read(result._repr_html_())):
        weighed = [row for row in shown.rows if len(row) == 5]
        assert [int(row[2]) for row in weighed] == [e.size for e in (result.chosen, *result.rivals)]
        assert float(weighed[0][1].strip(">%")) == pytest.approx(100 * result.chosen.weight, abs=1)
        assert f"tell them apart at x0 = {result.next_points()[0, 0]:.6g}," in shown.text
        assert f"Expected error: {result.expected_rmse:.3g} " in shown.text
