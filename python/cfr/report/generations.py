"""The record of each generation: as a log, as CSV and as a plot."""

from dataclasses import astuple, fields
from pathlib import Path

from cfr.model import Generation
from cfr.report.csv_text import write_csv
from cfr.report.destination import Copies, Copy
from cfr.report.layout import number, table
from cfr.report.scoring import score
from cfr.report.text import TextReport
from cfr.storage import write_text_atomically

_LOG, _CSV, _PLOT = "generations.log", "generations.csv", "generations.png"


def copies(out: str) -> Copies:
    log = Path(out)
    endings = {_LOG: "", _CSV: ".csv", _PLOT: ".png"}
    return [Copy(name, Path(f"{log}{ending}"), "--out") for name, ending in endings.items()]


def write_files(report: TextReport, folder: Path) -> None:
    from cfr.report.generation_plot import plot  # matplotlib is slow to import

    outcome = report.outcome
    records = outcome.result.generations
    rows = [(index, *astuple(record)) for index, record in enumerate(records, 1)]
    errors = {
        part: score("nrmse", outcome.predictions[part], data)
        for part, data in outcome.rows.parts.items()
    }
    last_line = [[errors["test"]]] if "test" in errors else []
    write_csv(folder / _CSV, [*rows, *last_line])

    def shown(value: float) -> str:
        return str(value) if isinstance(value, int) else number(value, report.digits)

    header = ["generation", *(field.name for field in fields(Generation))]
    course = table("Generations", header, [list(map(shown, row)) for row in rows])
    ending = table("NRMSE", [], [[part, shown(error)] for part, error in errors.items()], left=[0])
    write_text_atomically(folder / _LOG, f"{course}\n\n{report}\n{ending}\n")
    plot(records).savefig(folder / _PLOT)
