"""The models that a grammar search has visited, as CSV."""

from pathlib import Path

from cfr.report.csv_text import csv_line, formula_cell
from cfr.report.destination import Copies, Copy
from cfr.report.text import TextReport
from cfr.storage import write_text_atomically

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
    write_text_atomically(folder / _FILE, csv_line(_HEADER) + "".join(map(csv_line, rows)))
