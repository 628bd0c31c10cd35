"""The manual's examples run, and its option tables are those of the code."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_TEXTS = ("md", "py", "sh", "sbatch")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [match[0] for line in lines if (match := re.search(r"python -m cfr\b.*", line))]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    folder = tmp_path / "a folder with spaces"
    shutil.copytree(ROOT / "TestData", folder / "TestData")
    monkeypatch.chdir(folder)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, scratch):
    exec("\n".join(blocks(page, "python")), {"__name__": "example"})


@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=lambda p: p.name)
def test_commands_run(page, scratch):
    for command in commands(page):
        line = command.replace("python", shlex.quote(sys.executable), 1)
        run = subprocess.run(line, shell=True, capture_output=True, text=True)
        assert run.returncode == 0, f"{command}\n{run.stderr}"


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=lambda p: p.name)
def test_examples_run(example, scratch, capsys):
    runpy.run_path(str(example))
    assert capsys.readouterr().out


def test_nothing_advises_fetching_the_package_by_name():
    """It is on no registry, so anyone could publish a package of its name."""
    advice = re.compile(
        r"(install|upgrade|add)\s+(-\S+\s+)*[`'\"]*cfr[-_]regression(?!-)"
        r"|pip install\s+(-\S+\s+)*[`'\"]*cfr\b|cfr[-_]regression\[",
        re.IGNORECASE,
    )
    patterns = ["*.md", "Dockerfile", "docs/*.md", "python/**/*.py"]
    patterns += [f"{folder}/**/*.{end}" for folder in ("benchmarks", "examples") for end in _TEXTS]
    files = [file for pattern in patterns for file in ROOT.glob(pattern)]
    assert ROOT / "python/cfr/sklearn.py" in files
    assert [file.name for file in files if advice.search(file.read_text("utf-8"))] == []


def test_option_reference_is_current():
    command = [sys.executable, ROOT / "docs/make_options.py"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed == (ROOT / "docs/options.md").read_text("utf-8")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
