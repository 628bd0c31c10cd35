"""Apply a saved model or team to a data file, whose columns are matched by name."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cfr.cli import reading, saved, streams
from cfr.cli.parser import Parser
from cfr.data import Dataset, Table, match_inputs
from cfr.data.checks import Floats
from cfr.data.wording import counted, listed, quoted
from cfr.errors import InputError
from cfr.model import Model
from cfr.report.csv_text import csv_blocks
from cfr.report.destination import is_among
from cfr.report.digits import DEFAULT_DIGITS
from cfr.report.document import json_text
from cfr.report.formulas import used_columns
from cfr.report.scoring import Scores, non_finite_notices, score_table, scores
from cfr.storage import write_text_atomically
from cfr.team import Team


@dataclass(frozen=True)
class _Prediction:
    model: Model
    target: str
    values: Floats
    scores: Scores | None

    def document(self) -> dict[str, Any]:
        return {
            "formula": self.model.formula(),
            "legend": self.model.legend,
            "target": self.target,
            "predictions": self.values.tolist(),
            "scores": self.scores,
        }


def add_arguments(parser: Parser) -> None:
    saved.add_arguments(parser)
    add = parser.add_argument
    add("data", metavar="DATA", help="text, .gz or .xlsx; - is standard input")
    add("--target", metavar="NAME", help="the column to score against (default: the model's)")
    add("--out", metavar="FILE", help="write the CSV here, not to standard output")
    add("--json", action="store_true", help="print one JSON object in place of the CSV")
    reading.add_arguments(parser)


def run(args: Namespace) -> int:
    if args.out is not None and is_among(args.out, [args.model, args.data]):
        raise InputError(f"--out {args.out} would overwrite an input; name another file")
    found, table = saved.load(args), reading.read(args.data, args)
    models, is_team = saved.members(found), isinstance(found, Team)
    if args.target is not None:
        _check_target(args.target, found, table)
    predictions, used = [], used_columns(models)
    notices: list[str] = []
    for model, target in zip(
        models, [args.target] if args.target else _targets(models), strict=True
    ):
        rows = match_inputs(table, model.names, used, target)
        values, scored = model.predict(rows.X), None
        if rows.y is not None:
            scored = scores(values, Dataset(rows.X, rows.y, None, None, model.names, target))
        predictions.append(_Prediction(model, target, values, scored))
        notices += [*rows.notices, *_extrapolation(model, rows.X, used)]
    columns = [each.values for each in predictions]
    notices = [*dict.fromkeys(notices), *non_finite_notices(np.abs(columns).max(axis=0), "row")]
    streams.notify(notices)
    if by_target := {each.target: each.scores for each in predictions if each.scores}:
        streams.tell(score_table(by_target, DEFAULT_DIGITS))

    header = [each.target for each in predictions] if is_team else ["prediction"]
    blocks = csv_blocks(["line", *header], [rows.lines, *columns])
    if args.out is not None:
        write_text_atomically(args.out, "".join(blocks))
    if args.json:
        documents = [each.document() for each in predictions]
        document = {"members": documents} if is_team else documents[0]
        streams.show(json_text(document | {"lines": rows.lines.tolist(), "notices": notices}))
    elif args.out is None:
        for block in blocks:
            streams.show(block)
    return 0


def _check_target(target: str, found: Model | Team, table: Table) -> None:
    if isinstance(found, Team):
        raise InputError("each member of a team is scored against its own; leave out --target")
    others = [name for name in table.names if name not in found.names]
    if target not in others:
        raise InputError(
            f"{table.source} has no column {quoted(target)} beside the model's inputs; "
            + (f"give --target one of {listed(others)}" if others else "leave out --target")
        )


def _targets(models: Sequence[Model]) -> list[str]:
    """They head the columns, so members that share a target go by their numbers."""
    targets = [model.target for model in models]
    return targets if len(set(targets)) == len(targets) else [f"f{i}" for i in range(len(targets))]


def _extrapolation(model: Model, X: Floats, used: list[int]) -> list[str]:
    if model.ranges is None:
        return []
    values, (low, high) = X[:, used], model.ranges[used].T
    outside = int(np.any((values < low) | (values > high), axis=1).sum())
    notice = f"the model extrapolates on {counted(outside, 'row')} outside the training ranges"
    return [notice] if outside else []
