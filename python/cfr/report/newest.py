"""Copies of the newest Run<k> files beside the numbered folders, where CFR 2.5.1 puts its own."""

import filecmp
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from cfr.base.wording import listed
from cfr.report.folders import MODEL_FILE, numbered

RUN_FILE = re.compile(r"Run(\.log|\d+\.(log|Sol\.json|Train\.csv|Test\.csv))")


def publish(folder: Path, is_input: Callable[[Path], bool]) -> list[str]:
    """Copy all of a run's files or, with a notice, none: a mixture of two runs would mislead."""
    root = folder.parent
    if not _has_runs(folder):
        return []
    old = _run_files(root)
    if foreign := [path.name for path in old if is_input(path) or not _can_go(path)]:
        return [
            f"the Run files in {root} are not this run's: {listed(foreign)} can't be replaced, "
            f"being an input or kept in no numbered folder; see {folder}"
        ]
    # Runs that end together may mix their copies. Each goes on until it has copied the newest.
    copied = None
    while (newest := next(filter(_has_runs, numbered(root)))) != copied:
        _copy(newest, root)
        copied = newest
    return []


def _run_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if RUN_FILE.fullmatch(path.name))


def _has_runs(folder: Path) -> bool:
    return (folder / MODEL_FILE).exists() and any(folder.glob("Run*.Sol.json"))


def _can_go(path: Path) -> bool:
    """Whether a numbered folder keeps the same bytes."""
    try:
        before = path.stat()
        kept = (folder / path.name for folder in numbered(path.parent))
        return (
            any(copy.exists() and filecmp.cmp(path, copy, shallow=False) for copy in kept)
            or path.stat().st_ino != before.st_ino  # another run has just replaced it
        )
    except FileNotFoundError:
        return True


def _copy(source: Path, root: Path) -> None:
    """The slow part comes first, so that the old files give way to the new in an instant."""
    names = [path.name for path in _run_files(source)]
    with TemporaryDirectory(prefix=".cfr-", dir=root) as drafts:
        for name in names:
            # No link, through which an edit of the copy would change the kept file.
            shutil.copyfile(source / name, Path(drafts, name))
        for old in _run_files(root):
            if old.name not in names:
                old.unlink(missing_ok=True)
        for name in names:
            Path(drafts, name).replace(root / name)
