"""Compiles a Python module over the core's sources, for what the package doesn't expose."""

import os
import re
import shlex
import subprocess
import sysconfig
import tempfile
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from itertools import groupby
from pathlib import Path
from types import ModuleType

_CORE = Path(__file__).parents[2] / "cpp"
_FLAGS = "-std=c++17 -O3 -DNDEBUG -DEIGEN_DONT_PARALLELIZE -fno-math-errno -fno-trapping-math"


def _needed_sources(source: Path) -> list[Path]:
    """It, and the source of each header that it reaches."""
    files = [source]
    for file in files:
        for header in re.findall(r'#include "(.+)"', file.read_text("utf-8")):
            pair = _CORE / header, (_CORE / header).with_suffix(".cpp")
            files += [path for path in pair if path.exists() and path not in files]
    return sorted(path for path in files if path.suffix == ".cpp")


def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    if spec is None:
        raise SystemExit(f"Compiling a benchmark needs the package {package}")
    return Path(spec.submodule_search_locations[0])


def compiled(source: Path, name: str) -> ModuleType:
    """For this processor, unless CXXFLAGS says otherwise."""
    headers = _CORE, sysconfig.get_path("include")
    headers += _folder_of("pybind11") / "include", _folder_of("eigency") / "eigen"
    command = [os.environ.get("CXX", "c++"), "-shared", "-fPIC", "-fvisibility=hidden"]
    command += [*_FLAGS.split(), *shlex.split(os.environ.get("CXXFLAGS", "-march=native"))]
    command += [f"-I{folder}" for folder in headers]
    with tempfile.TemporaryDirectory() as scratch:
        # As in the package, each folder is one unit.
        for folder, sources in groupby(_needed_sources(source), lambda path: path.parent):
            unit = Path(scratch, f"{folder.name}.cpp")
            unit.write_text("".join(f'#include "{path}"\n' for path in sources), "utf-8")
            command.append(str(unit))
        library = Path(scratch, f"{name}.so")
        subprocess.run([*command, "-o", library], check=True)
        spec = spec_from_file_location(name, library)
        module = module_from_spec(spec)
        spec.loader.exec_module(module)
    return module
