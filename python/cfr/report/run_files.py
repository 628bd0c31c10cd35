"""The files that users of CFR 2.5.1 expect."""

from pathlib import Path

from cfr import _core
from cfr.report.csv_text import csv_blocks, formula_cell, write_csv
from cfr.report.outcome import Outcome
from cfr.report.scoring import score
from cfr.report.text import TextReport
from cfr.storage import solution_text, write_text_atomically

_LOG_HEADER = ("Seed", "Train MSE", "Test MSE", "Dur", "Model", "Train X2", "Train X2 %")


def write_run_files(report: TextReport, folder: Path) -> None:
    for k, run in (report.outcome.stages or {0: report.outcome}).items():
        _write_solution(run, folder / f"Run{k}.Sol.json")
        write_csv(folder / f"Run{k}.log", [_LOG_HEADER, _log_row(run)])
        for part in run.rows.parts:
            _write_rows(run, part, f"m{k}", folder / f"Run{k}.{part.title()}.csv")
    options = report.outcome.result.options
    if options["preset"] == "classic" and options["leave_one_out"]:
        _write_folds(report.outcome, folder)


def _write_folds(run: Outcome, folder: Path) -> None:
    """In spite of its name the file has tabs, and no header."""
    train = run.rows.files[0]
    lines = [f"{fold.row}\t{fold.train_mse}\t{fold.test_mse}\n" for fold in run.result.folds]
    # The mean of only some folds would pass for that of all.
    if len(lines) == len(run.rows.train.counted_rows().y):
        lines.append("a.LOOCV\t{train_mse}\t{test_mse}\n".format_map(run.fold_means))
    name = "stdin" if train == "-" else Path(train).name
    write_text_atomically(folder / f"{name}.LOOCV.csv", lines)


def _score(run: Outcome, name: str, part: str = "train") -> float:
    """One score, which is much quicker than all of them."""
    return score(name, run.predictions[part], run.rows.parts[part], run.counted_parameters)


def _write_solution(run: Outcome, path: Path) -> None:
    if run.model.fraction is None:
        run.model.save(path)
        return
    options, objective = run.result.options, run.result.objective
    error = _score(run, objective)
    delta = (options["delta"] or 0.0) if _core.OBJECTIVES[objective]["penalised"] else 0.0
    text = solution_text(
        run.model,
        seed=options["seed"],
        objective=objective,
        error=error,
        fitness=error * (1 + delta * len(run.model.used)),
        penalty=delta,
    )
    write_text_atomically(path, text)


def _log_row(run: Outcome) -> list[str | float | None]:
    has_dy = run.rows.train.dy is not None
    return [
        run.result.options["seed"],
        _score(run, "mse"),
        _score(run, "mse", "test") if run.rows.test else None,
        run.result.seconds,
        formula_cell(run.model.formula()),
        _score(run, "chi2") if has_dy else None,
        100 * _score(run, "within_dy") if has_dy else None,
    ]


def _write_rows(run: Outcome, part: str, name: str, path: Path) -> None:
    """The target is in column A and the inputs follow, as the Excel formula expects."""
    data, roles = run.rows.parts[part], run.rows.roles
    columns = {data.target: data.y} | dict(zip(data.names, data.X.T, strict=True))
    columns |= {roles.per_row[key]: values for key, values in data.per_row.items()}
    while name in columns:
        name += "_"
    columns[name] = run.predictions[part]
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(csv_blocks(list(columns), list(columns.values())))
