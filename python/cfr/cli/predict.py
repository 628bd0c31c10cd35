"""Apply a saved model to a data file, whose columns are matched by name."""

from argparse import Namespace

import numpy as np

from cfr.cli import reading, saved, streams
from cfr.cli.parser import Parser
from cfr.data import Dataset, PredictionRows, match_inputs
from cfr.data.wording import counted, listed, quoted
from cfr.errors import InputError
from cfr.model import Model
from cfr.report.csv_text import csv_blocks
from cfr.report.destination import is_among
from cfr.report.digits import DEFAULT_DIGITS
from cfr.report.document import json_text
from cfr.report.scoring import non_finite_notices, score_table, scores
from cfr.storage import write_text_atomically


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
    model, table = saved.model(args), reading.read(args.data, args)
    others = [name for name in table.names if name not in model.names]
    if args.target not in (None, *others):
        raise InputError(
            f"{table.source} has no column {quoted(args.target)} beside the model's inputs; "
            + (f"give --target one of {listed(others)}" if others else "leave out --target")
        )
    target = args.target or model.target
    rows = match_inputs(table, model.names, model.used, target)
    prediction = model.predict(rows.X)
    notices = [*rows.notices, *_extrapolation(model, rows), *non_finite_notices(prediction, "row")]
    streams.notify(notices)

    found = None
    if rows.y is not None:
        found = scores(prediction, Dataset(rows.X, rows.y, None, None, model.names, target))
        streams.tell(score_table({target: found}, DEFAULT_DIGITS))
    blocks = csv_blocks(["line", "prediction"], [rows.lines, prediction])
    if args.out is not None:
        write_text_atomically(args.out, "".join(blocks))
    if args.json:
        document = {"formula": model.formula(), "legend": model.legend, "target": target}
        values = {"lines": rows.lines.tolist(), "predictions": prediction.tolist()}
        streams.show(json_text(document | values | {"scores": found, "notices": notices}))
    elif args.out is None:
        for block in blocks:
            streams.show(block)
    return 0


def _extrapolation(model: Model, rows: PredictionRows) -> list[str]:
    if model.ranges is None:
        return []
    used = list(model.used)
    values, (low, high) = rows.X[:, used], model.ranges[used].T
    outside = int(np.any((values < low) | (values > high), axis=1).sum())
    notice = f"the model extrapolates on {counted(outside, 'row')} outside the training ranges"
    return [notice] if outside else []
