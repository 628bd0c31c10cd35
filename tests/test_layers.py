"""What import-linter doesn't check of the package's structure."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import cfr
from cfr.searches.methods import METHODS

ROOT = Path(__file__).parents[1]
SLOW_TO_IMPORT = {"distributed", "matplotlib", "narwhals", "pandas", "scipy", "sklearn", "sympy"}
x = np.linspace(1, 2, 12)


def imported_by(code, folder):
    command = [sys.executable, "-c", f"import sys; {code}; print(*sys.modules)"]
    run = subprocess.run(command, capture_output=True, text=True, check=True, cwd=folder)
    return set(run.stdout.splitlines()[-1].split())


def test_few_modules_lie_at_the_top():
    assert len({file.stem for file in (ROOT / "python/cfr").glob("*.py*")}) <= 10


def test_importing_the_package_loads_no_layer(tmp_path):
    assert not {"numpy", "cfr.model", "cfr._core"} & imported_by("import cfr", tmp_path)


@pytest.mark.parametrize("words", ["-g 1 -t", "auto --effort 0.01", "fit a*x"])
def test_the_command_line_imports_no_slow_library(words, tmp_path):
    (tmp_path / "data.csv").write_text("x,y\n1,2\n2,4.1\n3,5.9\n4,8\n5,10.2\n")
    code = f"from cfr.cli import main; assert main({[*words.split(), 'data.csv']}) == 0"
    assert not SLOW_TO_IMPORT & imported_by(code, tmp_path)


@pytest.mark.parametrize("method", METHODS)
def test_a_result_and_its_runs_know_their_method(method):
    result = cfr.Engine(method, effort=0.01, threads=1, runs=2).fit(x, np.exp(x))
    assert [each.method for each in (result, *result.runs)] == [method] * 3
    assert (result.is_search, result.given_formula) == (True, None)
    assert METHODS[method].title in result.runs[0]._repr_html_()


def test_stages_teams_and_given_formulas_know_their_method():
    staged = cfr.Engine(effort=0.01, depth=1, incremental_depth=True).fit(x, np.exp(x))
    team = cfr.Engine("gp", generations=1).fit_team(x, 1, target=x)
    fit = cfr.fit_formula("a*x0", x, 2 * x)
    assert [each.method for each in (*staged.stages, team, fit)] == ["cfr", "cfr", "gp", "fit"]
    assert (fit.is_search, fit.given_formula) == (False, "a*x0")
