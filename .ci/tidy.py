"""Runs clang-tidy on all C++, each folder as one unit, as the build compiles it."""

import os
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import pybind11

ROOT = Path(__file__).resolve().parents[1]
EIGEN = Path(find_spec("eigency").submodule_search_locations[0], "eigen")
FLAGS = ["-std=c++17", f"-I{ROOT}/cpp"]
FLAGS += [
    f"-isystem{path}" for path in (EIGEN, pybind11.get_include(), sysconfig.get_path("include"))
]


def passes(folder: Path) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        unit = Path(scratch, "unit.cpp")
        sources = sorted(folder.glob("*.cpp"))
        unit.write_text("".join(f'#include "{source}"  // NOLINT\n' for source in sources))
        command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", unit, "--", *FLAGS]
        return subprocess.run(command).returncode == 0


folders = {
    source.parent
    for top in ("cpp", "tests", "benchmarks")
    for source in (ROOT / top).rglob("*.cpp")
}
with ThreadPoolExecutor(os.cpu_count()) as pool:
    sys.exit(not all(list(pool.map(passes, sorted(folders)))))
