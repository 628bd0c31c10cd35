"""The report that a program reads."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cfr.export.excel import excel_formula
from cfr.model import FrontEntry
from cfr.model.result import Range
from cfr.report.noise import noise_document
from cfr.report.outcome import Outcome
from cfr.report.outliers import outliers_in
from cfr.report.parameters import parameter_document, shape_document
from cfr.report.rivals import next_points

_NEXT_POINTS = 3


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
        "shape": shape_document(result),
        **({} if result.is_search else _fit_keys(outcome)),
        "description_length": length and {"total": length.total} | length._asdict(),
        **_noise_keys(outcome),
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
            _entry(outcome, entry) | {"chosen": entry is result.chosen, "weight": entry.weight}
            for entry in result.front
        ],
        "weight": result.chosen.weight,
        "rivals": [_entry(outcome, entry) | {"weight": entry.weight} for entry in result.rivals],
        "next_points": next_points(result, _NEXT_POINTS),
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


def _noise_keys(outcome: Outcome) -> dict[str, Any]:
    outliers = outliers_in(outcome.rows.train, outcome.result.outliers, outcome.model)
    return noise_document(outcome.result) | {"outliers": [asdict(each) for each in outliers]}


def _fit_keys(outcome: Outcome) -> dict[str, Any]:
    fit, second = outcome.result, outcome.under_noise
    fixed, converged = fit.options["fixed"] or {}, fit.stop_reason == "converged"
    under_noise = second and {
        "formula": second.model.formula(),
        **parameter_document(second.model),
        **_noise_keys(second),
    }
    return {
        "given_formula": fit.given_formula,
        "fixed": fixed,
        "converged": converged,
        "under_noise": under_noise,
    }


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
    runs = [outcome.named_errors(run.chosen) for run in outcome.result.runs]
    errors = {
        part: {key: asdict(Range.of(run[part][key] for run in runs)) for key in named}
        for part, named in runs[0].items()
    }
    return {
        "runs": len(spread.same_form),
        "found": spread.found,
        "loss": asdict(spread.loss),
        "size": asdict(spread.size),
        "test": None,
    } | errors


def _entry(outcome: Outcome, entry: FrontEntry) -> dict[str, Any]:
    return {
        "size": entry.size,
        "formula": entry.model.formula(),
        "train": None,
        "test": None,
    } | outcome.named_errors(entry)


def json_text(document: dict[str, Any]) -> str:
    return json.dumps(_strict(document), allow_nan=False) + "\n"


def _strict(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    return list(map(_strict, value)) if isinstance(value, list | tuple) else value
