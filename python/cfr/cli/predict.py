"""Apply a saved model or team to a data file, whose columns are matched by name."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cfr.base.typing import Floats
from cfr.base.wording import counted, listed, quoted
from cfr.cli import reading, saved, streams
from cfr.cli.parser import Parser
from cfr.data import Dataset, Table, match_inputs
from cfr.data.matching import respell
from cfr.errors import InputError
from cfr.model import Model, Team
from cfr.model.intervals import checked_level
from cfr.report.csv_text import csv_blocks
from cfr.report.destination import is_among
from cfr.report.digits import DEFAULT_DIGITS
from cfr.report.document import json_text
from cfr.report.formulas import used_columns
from cfr.report.parameters import parameter_document
from cfr.report.scoring import Scores, non_finite_notices, score_table, scores
from cfr.storage import write_text_atomically


@dataclass(frozen=True)
class _Prediction:
    model: Model
    target: str
    values: Floats
    scores: Scores | None
    intervals: dict[str, Floats]

    def document(self) -> dict[str, Any]:
        return {
            "formula": self.model.formula(),
            "legend": self.model.legend,
            "target": self.target,
            "predictions": self.values.tolist(),
            "scores": self.scores,
            **parameter_document(self.model),
            **{name: bounds.tolist() for name, bounds in self.intervals.items()},
        }


def add_arguments(parser: Parser) -> None:
    saved.add_arguments(parser)
    add = parser.add_argument
    add("data", metavar="DATA", help=reading.FILE_HELP)
    add("--target", metavar="NAME", help="the column to score against (default: the model's)")
    add("--flag-outside", action="store_true", help="add a column: 1 outside the training ranges")
    add(
        "--interval",
        type=float,
        metavar="LEVEL",
        help="add columns for the confidence and prediction intervals, such as at 0.95",
    )
    add("--dy", metavar="NAME", help="each row's uncertainty, for the prediction interval")
    add("--out", metavar="FILE", help="write the CSV here, not to standard output")
    add("--json", action="store_true", help="print one JSON object in place of the CSV")
    reading.add_arguments(parser)


def run(args: Namespace) -> int:
    if args.out is not None and is_among(args.out, [args.model, args.data]):
        raise InputError(f"--out {args.out} would overwrite an input; name another file")
    found, table = saved.load(args), reading.read(args.data, args)
    models, is_team = saved.members(found), isinstance(found, Team)
    table = respell(table, [*models[0].names, *(model.target for model in models)])
    if args.target is not None:
        args.target = table.find(args.target) or args.target
        _check_target(args.target, found, table)
    if args.dy is not None:
        args.dy = table.find(args.dy) or args.dy
    _check_extras(args, models, table)
    predictions, used = [], used_columns(models)
    notices: list[str] = []
    masks = []
    for model, target in zip(
        models, [args.target] if args.target else _targets(models), strict=True
    ):
        rows = match_inputs(table, model.names, used, target)
        values, scored = model.predict(rows.X), None
        if rows.y is not None:
            scored = scores(values, Dataset(rows.X, rows.y, model.names, target))
        intervals = {}
        if args.interval is not None:
            intervals = _intervals(model, rows.X, args.interval, _dy(args.dy, table, model, used))
        predictions.append(_Prediction(model, target, values, scored, intervals))
        notices += rows.notices
        masks += [] if model.ranges is None else [model.outside(rows.X)]
    outside = np.any(masks, axis=0) if masks else None
    count = None if outside is None else int(outside.sum())
    if count:
        notices.append(
            f"the model extrapolates on {counted(count, 'row')} outside the training ranges"
        )
    largest = np.abs([each.values for each in predictions]).max(axis=0)
    notices = [*dict.fromkeys(notices), *non_finite_notices(largest, "row")]
    streams.notify(notices)
    if by_target := {each.target: each.scores for each in predictions if each.scores}:
        streams.tell(score_table(by_target, DEFAULT_DIGITS))

    flags = {"outside": outside} if args.flag_outside and outside is not None else {}
    columns: list[tuple[str, NDArray[Any]]] = [("line", rows.lines)]
    for each in predictions:
        columns.append((each.target if is_team else "prediction", each.values))
        prefix = f"{each.target}_" if is_team else ""
        columns += [(prefix + name, bounds) for name, bounds in each.intervals.items()]
    blocks = csv_blocks(*zip(*columns, *flags.items(), strict=True))
    if args.out is not None:
        write_text_atomically(args.out, blocks)
    if args.json:
        documents = [each.document() for each in predictions]
        document: dict[str, Any] = {"members": documents} if is_team else documents[0]
        document |= {"lines": rows.lines.tolist(), "rows_outside": count, "notices": notices}
        streams.show(json_text(document | {name: mask.tolist() for name, mask in flags.items()}))
    elif args.out is None:
        for block in blocks:
            streams.show(block)
    return 0


def _check_target(target: str, found: Model | Team, table: Table) -> None:
    if isinstance(found, Team):
        raise InputError("each member of a team is scored against its own; leave out --target")
    if target not in table.names or target in found.names:
        others = [name for name in table.numeric_names if name not in found.names]
        raise InputError(
            f"{table.source} has no column {quoted(target)} beside the model's inputs; "
            + (f"give --target one of {listed(others)}" if others else "leave out --target")
        )


def _targets(models: Sequence[Model]) -> list[str]:
    """They head the columns, so members that share a target go by their numbers."""
    targets = [model.target for model in models]
    return targets if len(set(targets)) == len(targets) else [f"f{i}" for i in range(len(targets))]


def _check_extras(args: Namespace, models: Sequence[Model], table: Table) -> None:
    if args.flag_outside and any(model.ranges is None for model in models):
        raise InputError(f"{args.model} doesn't record training ranges; leave out --flag-outside")
    if args.interval is not None:
        checked_level(args.interval)
        if any(model.uncertainty is None for model in models):
            raise InputError(
                f"the model has no uncertainty for --interval; refit it: "
                f"python -m cfr fit {args.model} DATA"
            )
    elif args.dy is not None:
        raise InputError("--dy only serves the prediction interval; add --interval 0.95")
    if args.dy is not None and args.dy not in table.names:
        raise table.no_column(args.dy, f"give --dy one of {listed(table.numeric_names)}")


def _dy(name: str | None, table: Table, model: Model, used: list[int]) -> Floats | None:
    dy = match_inputs(table, model.names, used, name).y if name else None
    if name and dy is None:
        raise InputError(f"--dy {quoted(name)} has gaps or is an input; give a full column")
    return dy


def _intervals(model: Model, X: Floats, level: float, dy: Floats | None) -> dict[str, Floats]:
    names = ("confidence_low", "confidence_high", "prediction_low", "prediction_high")
    bounds = (*model.confidence_interval(X, level), *model.prediction_interval(X, level, dy))
    return dict(zip(names, bounds, strict=True))
