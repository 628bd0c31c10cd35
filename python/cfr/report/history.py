"""How a search's best model improved and where it ended: as CSV and as plots."""

from pathlib import Path

from cfr.model import Model
from cfr.report.csv_text import formula_cell, write_csv
from cfr.report.text import TextReport

_HEADER = ("step", "seconds", "evaluations", "size", "loss", "formula")


def write_files(report: TextReport, folder: Path, truth: Model | None) -> None:
    """`truth` is the function that made the data, if it is known."""
    from cfr.report import error_plot, fit_plot  # matplotlib is slow to import

    rows = [
        (at.step, at.seconds, at.evaluations, at.size, at.loss, formula_cell(at.model.formula()))
        for at in report.result.history
        if at.model
    ]
    write_csv(folder / "history.csv", [_HEADER, *rows])
    error_plot.plot(report.outcome).savefig(folder / "error.png")
    fit_plot.plot(report.outcome, truth).savefig(folder / "fit.png")
