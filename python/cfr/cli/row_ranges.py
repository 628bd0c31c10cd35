"""Training and test rows that are given as FIRST:LAST."""

from argparse import Namespace

import numpy as np

from cfr.cli import loading
from cfr.cli.parser import Parser, checked
from cfr.data import Dataset
from cfr.data.splits import split_by_ranges
from cfr.errors import InputError
from cfr.options import Option
from cfr.options.kinds import Several, Switch, Whole

_RANGE = Several(Whole(0), ":", 2)
_OPTIONS = (
    Option("train_rows", "--train", _RANGE, None, "by default all but the test rows"),
    Option("test_rows", "--test", _RANGE, None, "by default those after the training rows"),
    Option("shuffle", "--shuffle", Switch(), False, "shuffle the rows first, by the seed"),
)


def add_arguments(parser: Parser) -> None:
    tweaks = {name: {"metavar": "FIRST:LAST"} for name in ("train_rows", "test_rows")}
    parser.add_options("rows (counted from 0, with both ends included)", _OPTIONS, tweaks)


def divide(data: Dataset, args: Namespace, seed: int) -> tuple[Dataset, Dataset | None]:
    choice = checked(args, _OPTIONS)
    if choice.shuffle:
        data = data.take(np.random.default_rng(seed).permutation(len(data.y)))
    if choice.train_rows is None and choice.test_rows is None:
        return loading.hold_out(data, args, seed)
    if args.test_fraction is not None:
        flag = "--test" if choice.test_rows else "--train"
        raise InputError(f"{flag} and --test-fraction both give test rows; leave one out")

    return split_by_ranges(data, choice.train_rows, choice.test_rows)
