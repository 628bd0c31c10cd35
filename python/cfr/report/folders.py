"""The numbered folders, one for each run."""

from contextlib import suppress
from itertools import count
from pathlib import Path

MODEL_FILE = "model.json"
"""Written last, so a folder that has it is complete."""
REPORT_FILE = "Run.log"


def numbered(root: Path) -> list[Path]:
    """The newest comes first."""
    folders = (path for path in root.iterdir() if path.name.isdecimal())
    return sorted(folders, key=lambda folder: int(folder.name), reverse=True)


def claim(root: Path) -> Path:
    """A new folder. Of two runs that try the same number, mkdir lets only one have it."""
    numbers = count(1 + max((int(folder.name) for folder in numbered(root)), default=0))
    while True:
        with suppress(FileExistsError):
            folder = root / str(next(numbers))
            folder.mkdir()
            return folder
