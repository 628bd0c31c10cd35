"""The models that a grammar search has visited, as CSV."""

from pathlib import Path

from cfr.report.csv_text import formula_cell, write_csv
from cfr.report.destination import Copies, Copy
from cfr.report.text import TextReport

_FILE = "models.csv"
_HEADER = ("length", "loss", "description_length", "formula")


def copies(path: str) -> Copies:
    return [Copy(_FILE, Path(path), "--list")]


def write_file(report: TextReport, folder: Path) -> None:
    visits = sorted(report.result.listing, key=lambda visit: visit.description_length)
    rows = [
        (visit.length, visit.loss, visit.description_length, formula_cell(visit.model.formula()))
        for visit in visits
    ]
    write_csv(folder / _FILE, [_HEADER, *rows])
