"""Runs sections of the benchmarks in full, records them in results.json, and rewrites the docs."""

import argparse
import json
import pkgutil
import platform
import re
import subprocess
import warnings
from collections.abc import Callable
from datetime import date
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import cfr
import make_docs
import suite
from common.measuring import CORES, Figures, timed

SECTIONS: dict[str, Callable[[Path], Figures]] = {
    section.__name__: section
    for module in pkgutil.iter_modules(suite.__path__)
    for section in getattr(import_module(f"suite.{module.name}"), "SECTIONS", ())
}


def plain(value: Any) -> Any:
    """In JSON's own types, and without digits that are only noise."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return float(f"{value:.4g}") if isinstance(value, float) else value


def record(name: str, section: Figures, results: Path) -> None:
    """The other sections stay as they are."""
    sections = json.loads(results.read_text("utf-8")) | {name: plain(section)}
    results.write_text(json.dumps(dict(sorted(sections.items())), indent=1) + "\n", "utf-8")


def checkout_commit() -> str:
    def git(*words: str) -> str:
        return subprocess.check_output(["git", *words], cwd=make_docs.ROOT, text=True).strip()

    is_changed = git("status", "--porcelain", "cpp", "python", "CMakeLists.txt")
    return git("rev-parse", "--short", "HEAD") + (" with changes" if is_changed else "")


def this_machine() -> str:
    description = Path("/proc/cpuinfo")
    named = description.exists() and re.search(r"model name\s*: (.*)", description.read_text())
    return f"{CORES} cores of {named[1] if named else platform.machine()}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the data files, at any depth")
    parser.add_argument("sections", nargs="*", help=f"by default all of {', '.join(SECTIONS)}")
    parser.add_argument("--commit", help="of the installed package, if not this checkout's")
    parser.add_argument("--machine", default=this_machine(), help="by default %(default)s")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section is named {', '.join(sorted(unknown))}; see --help")
    commit = arguments.commit or checkout_commit()
    warnings.simplefilter("ignore")
    # NumPy's own threads would compete with the runs on the other cores.
    threadpool_limits(1, "blas")
    for name in arguments.sections or SECTIONS:
        print(f"== {name}", flush=True)
        figures, seconds = timed(partial(SECTIONS[name], arguments.folder))
        print(plain(figures), f"took {seconds:.0f} s", sep="\n", flush=True)
        section = {
            "version": cfr.__version__,
            "commit": commit,
            "date": date.today().isoformat(),
            "machine": arguments.machine,
            "command": f"python benchmarks/full_run.py DATA {name}",
            "seconds": round(seconds),
            "figures": figures,
        }
        record(name, section, make_docs.RESULTS)
    make_docs.main()


if __name__ == "__main__":
    main()
