from pathlib import Path

import numpy as np
import openpyxl
import pytest
from cli_kit import ARGON, QUICK, noisy_curve, read_columns, write_csv

import cfr
from cfr import _core
from cfr.cli import search
from cfr.cli.parser import Parser
from cfr.options.kinds import Boolean
from cfr.searches.methods import METHODS

SPELLINGS = [(flag, each) for each in METHODS["cfr"].options for flag in each.flags.split()]


@pytest.fixture
def reaching_engine(monkeypatch, refused):
    def run(flags):
        seen = {}

        def engine(method, **options):
            seen.update(options)
            raise cfr.InputError("stopped here")

        monkeypatch.setattr(search, "Engine", engine)
        refused(f"-t data.csv {flags}")
        return seen

    return run


@pytest.mark.parametrize(("flag", "option"), SPELLINGS, ids=[flag for flag, _ in SPELLINGS])
def test_every_spelling_reaches_the_engine(reaching_engine, flag, option):
    assert reaching_engine(f"{flag} false") == {option.name: "false"}
    if isinstance(option.kind, Boolean):
        assert reaching_engine(f"{flag} -s 1") == {option.name: "true", "seed": "1"}


@pytest.mark.parametrize("init", ["sol", "linreg"])
def test_pop_init_takes_a_file(reaching_engine, init):
    assert reaching_engine(f"-p {init} old.json") == {"init": init, "start": "old.json"}


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--num-ge 3", "is it --num-gen"),
        ("-lool", "unknown flag -lool"),
        ("-m 2", "(-m) must be a number from 0 to 1"),
        ("-m", "-m/--mut-rate"),
        ("-y 2", "(-y)"),
        ("-S maybe", "true or false"),
        ("-prec 19", "(-prec)"),
        ("-v 5", "(-v)"),
        ("-pmf", "(-id)"),
        ("-p sol", "saved solution"),
        ("-p sol a.json --start b.json", "one saved solution"),
        ("-T other.csv --test-fraction 0.1", "test file and --test-fraction"),
        ("--test-fraction 1", "--test-fraction"),
        ("-sw --weights x", "-sw and --weights"),
        ("-t - -T -", "standard input"),
        ("-t absent.csv", "absent.csv: no such file"),
        ("--target z", "no column 'z'"),
    ],
)
def test_mistakes_are_named_before_the_search(refused, flags, named):
    assert named in refused(f"{ARGON} {flags}")
    assert not Path("Output").exists()


@pytest.mark.parametrize("line", ["", "data.csv", "-g 3"])
def test_hint_at_the_training_file(refused, line):
    assert "-t" in refused(line)


def test_help_comes_from_the_option_table(cli):
    text = " ".join(cli("--help").out.split())
    assert {flag for flag, _ in SPELLINGS} <= set(text.replace(",", " ").split())
    assert "classic: 4:250:10" in text
    assert "predict apply a saved model" in text


@pytest.mark.parametrize(("openmp", "word"), [(True, "OpenMP"), (False, "single-threaded")])
def test_version(cli, monkeypatch, openmp, word):
    monkeypatch.setattr(_core, "HAS_OPENMP", openmp)
    assert cli("-V").out == f"cfr {cfr.__version__} ({_core.INSTRUCTION_SET}, {word})\n"


def test_the_seed_fixes_the_split(cli):
    held_out = []
    for seed in (1, 1, 2):
        assert cli(f"{ARGON} -s {seed} --json").json["rows"] == {"train": 26, "test": 6}
        held_out.append(read_columns("Output/Run0.Test.csv")["x"].tolist())
    assert held_out[0] == held_out[1] != held_out[2]


@pytest.mark.parametrize(
    ("flags", "roles"),
    [
        ("", "target 'a'; inputs 'b', 'c, d', 'e'"),
        ("--target e --inputs '1,\"c, d\"'", "target 'e'; inputs 'a', 'c, d'"),
        ("--weights b --dy -1", "target 'a'; weights 'b'; uncertainty 'e'; inputs 'c, d'"),
        ("-sw", "target 'a'; weights 'e'; inputs 'b', 'c, d'"),
        ("--samp-weight false", "target 'a'; inputs 'b', 'c, d', 'e'"),
    ],
)
def test_roles(cli, flags, roles):
    values = np.random.default_rng(0).uniform(1, 2, (4, 10))
    write_csv("data.csv", dict(zip(["a", "b", "c, d", "e"], values, strict=True)))
    assert f"Roles: {roles}\n" in cli(f"--train data.csv {QUICK} {flags}").err


def test_a_test_file_is_matched_by_name(cli):
    data = noisy_curve()
    write_csv("train.csv", data)
    write_csv("test.csv", {"x": data["x"], "y": data["y"]})
    found = cli(f"-t train.csv --Test test.csv {QUICK} --json").json
    assert found["test"] == found["train"]


@pytest.mark.parametrize(
    ("flags", "content", "expected"),
    [
        ("--encoding cp1251", "y,ж\n1,2\n3,4\n".encode("cp1251"), {"ж": [2, 4]}),
        ("--delimiter :", b"y:x\n1:2\n3:4\n", {"x": [2, 4]}),
        ("--decimal ,", b"y\tx\n1\t1,250\n3\t2,500\n", {"x": [1.25, 2.5]}),
        ("--header", b"y,400\n1,2\n3,4\n", {"400": [2, 4]}),
        ("--no-header", b"0,1,2\n1,2,5\n3,4,6\n", {"x1": [1, 2, 4]}),
        ("--keep-all-rows", b"y,x\n1,2\n2,1\n3,4\n4,3\n10,10\n", {"x": [2, 1, 4, 3, 10]}),
        ("--drop-missing", b"y,x\n1,2\n2,\n3,4\n", {"x": [2, 4]}),
    ],
)
def test_file_form(cli, flags, content, expected):
    Path("data.txt").write_bytes(content)
    cli(f"-t data.txt {QUICK} --test-fraction 0 {flags}")
    columns = read_columns("Output/Run0.Train.csv")
    assert {name: columns[name].tolist() for name in expected} == expected


def test_sheet(cli):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("second")
    for row in (["y", "dose"], [1, 2], [3, 4]):
        sheet.append(row)
    book.save("data.xlsx")
    assert cli(f"-t data.xlsx --sheet second {QUICK} --json").json["features"] == ["dose"]


@pytest.mark.parametrize("value", ["-1", "-1e-3", "-.5", "-1,-2", "-1.csv"])
def test_a_value_that_starts_like_a_negative_number_arrives_as_typed(value):
    parser = Parser("", None)
    parser.add_argument("first")
    parser.group("more")("--one")
    parser.group("most")("--many", nargs="+")
    args = parser.read([value, "--many", value, value, "--one", value])
    assert (args.first, args.one, args.many) == (value, value, [value, value])
    assert args.typed_flags == ["--many", "--one"]
