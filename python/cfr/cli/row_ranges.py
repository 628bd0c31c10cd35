"""Training and test rows that are given as FIRST:LAST."""

from argparse import Namespace

import numpy as np
from numpy.typing import NDArray

from cfr.base.wording import counted
from cfr.cli import loading
from cfr.cli.parser import Parser, checked
from cfr.data import Dataset
from cfr.data.checks import MIN_ROWS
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
    choice, rows = checked(args, _OPTIONS), len(data.y)
    if choice.shuffle:
        data = data.take(np.random.default_rng(seed).permutation(rows))
    if choice.train_rows is None and choice.test_rows is None:
        return loading.hold_out(data, args, seed)
    if args.test_fraction is not None:
        flag = "--test" if choice.test_rows else "--train"
        raise InputError(f"{flag} and --test-fraction both give test rows; leave one out")

    is_test = (
        _mask("--test", choice.test_rows, rows)
        if choice.test_rows
        else np.arange(rows) > choice.train_rows[1]
    )
    is_training = _mask("--train", choice.train_rows, rows) if choice.train_rows else ~is_test
    if shared := int((is_training & is_test).sum()):
        raise InputError(f"--train and --test share {counted(shared, 'row')}; keep them apart")
    if (count := int(is_training.sum())) < MIN_ROWS:
        flag = "--train" if choice.train_rows else "--test"
        raise InputError(
            f"{flag} leaves {counted(count, 'row')} for training, which needs {MIN_ROWS}; change it"
        )
    test = data.take(is_test) if is_test.any() else None
    if test and test.weights is not None and not test.weights.any():
        raise InputError("all test rows have weight zero; change --train or --test")
    return data.take(is_training), test


def _mask(flag: str, ends: tuple[int, int], rows: int) -> NDArray[np.bool_]:
    first, last = ends
    if first > last:
        raise InputError(f"{flag} {first}:{last} ends before it starts; give FIRST:LAST")
    if last >= rows:
        raise InputError(
            f"{flag} {first}:{last} goes past the last row; the data has rows 0:{rows - 1}"
        )
    mask = np.zeros(rows, dtype=bool)
    mask[first : last + 1] = True
    return mask
