"""The report that a program reads."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cfr.export.excel import excel_formula
from cfr.model import FrontEntry, Result
from cfr.report.outcome import Outcome
from cfr.report.parameters import parameter_document


def search_document(
    outcome: Outcome, notices: Sequence[str], folder: Path | None
) -> dict[str, Any]:
    result, model, rows = outcome.result, outcome.model, outcome.rows
    length = outcome.description_length
    return {
        "formula": model.formula(),
        "latex": model.formula("latex"),
        "excel": excel_formula(model),
        "legend": model.legend,
        "size": model.size,
        "parameters": outcome.parameters,
        **parameter_document(model),
        **({} if result.is_search else _fit_keys(result)),
        "description_length": length and {"total": length.total} | length._asdict(),
        "poles": asdict(model.poles),
        "features": model.names,
        "target": model.target,
        "rows": {"train": len(rows.train.y), "test": len(rows.test.y) if rows.test else 0},
        "train": outcome.scores["train"],
        "test": outcome.scores.get("test"),
        "method": result.method,
        "objective": result.objective,
        "seed": result.options["seed"],
        "seconds": result.seconds,
        "steps": result.steps,
        "evaluations": result.evaluations,
        "visited": result.visited or None,
        "stop_reason": result.stop_reason,
        "front": [
            _entry(outcome, entry) | {"chosen": entry is result.chosen} for entry in result.front
        ],
        "stages": [
            {"depth": depth} | _entry(outcome, stage.result.chosen)
            for depth, stage in outcome.stages.items()
        ],
        "runs": _runs(outcome),
        "spread": _spread(outcome) if result.runs else None,
        "folds": [
            ({"row": fold.row + 1} if outcome.leaves_one_out else {"rows": len(fold.rows)})
            | {"train_mse": fold.train_mse, "test_mse": fold.test_mse}
            for fold in result.folds
        ],
        "fold_means": outcome.fold_means if result.folds else None,
        "notices": notices,
        "folder": folder and str(folder),
    }


def _fit_keys(fit: Result) -> dict[str, Any]:
    fixed, converged = fit.options["fixed"] or {}, fit.stop_reason == "converged"
    return {"given_formula": fit.given_formula, "fixed": fixed, "converged": converged}


def _runs(outcome: Outcome) -> list[dict[str, Any]]:
    result = outcome.result
    return [
        {"round": run.round, "seed": run.options["seed"], "loss": run.chosen.loss}
        | _entry(outcome, run.chosen)
        | {"same_form": same, "seconds": run.seconds, "stop_reason": run.stop_reason}
        for run, same in zip(result.runs, result.spread.same_form, strict=False)
    ]


def _spread(outcome: Outcome) -> dict[str, Any]:
    spread = outcome.result.spread
    errors = {part: {outcome.measure: asdict(each)} for part, each in outcome.run_errors.items()}
    return {
        "runs": len(spread.same_form),
        "found": spread.found,
        "loss": asdict(spread.loss),
        "size": asdict(spread.size),
        "test": None,
    } | errors


def _entry(outcome: Outcome, entry: FrontEntry) -> dict[str, Any]:
    errors = {part: {outcome.measure: error} for part, error in outcome.errors(entry).items()}
    return {
        "size": entry.size,
        "formula": entry.model.formula(),
        "train": None,
        "test": None,
    } | errors


def json_text(document: dict[str, Any]) -> str:
    return json.dumps(_strict(document), allow_nan=False) + "\n"


def _strict(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    return list(map(_strict, value)) if isinstance(value, list | tuple) else value
